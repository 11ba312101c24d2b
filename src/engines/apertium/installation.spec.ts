import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { installedModes } from './installation.js';

it("offers Serbo-Croatian's variants as Croatian and Bosnian", () => {
  const folder = mkdtempSync(join(tmpdir(), 'fanfold-modes-'));
  mkdirSync(join(folder, 'modes'));
  for (const mode of ['slv-hbs_HR', 'slv-hbs_BS', 'hbs-slv']) {
    writeFileSync(join(folder, 'modes', `${mode}.mode`), '');
  }
  const modes = installedModes(folder).map((m) => `${m.source}:${m.target} ${basename(m.file)}`);
  rmSync(folder, { recursive: true });
  expect(modes).toEqual(
    expect.arrayContaining([
      'sl:hr slv-hbs_HR.mode',
      'sl:bs slv-hbs_BS.mode',
      'hr:sl hbs-slv.mode',
      'sl:sr-Latn-HR slv-hbs_HR.mode',
    ]),
  );
});
