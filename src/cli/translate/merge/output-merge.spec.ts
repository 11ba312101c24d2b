import { expect, it } from '@jest/globals';
import { OutputMerge } from './output-merge.js';

const legacy = (value) => Buffer.from(`a=${value}\n`, 'latin1');
/** Too little to detect a charset by. */
const UNCLEAR = legacy('\xa1');

function merged(source, output, language, charset) {
  const job = { input: 'in', output: 'out', format: 'properties', language };
  const tracked = {
    content: () => output,
    hasOtherOptions: () => false,
    isCurrent: () => false,
    isEdited: () => true,
  };
  const merge = new OutputMerge(job, Buffer.from(source), tracked, { charset });
  merge.start();
  return merge.finish().content;
}

it.each([
  ['windows-1250', 'pl', legacy('\xb9'), 'a=\\u0105'],
  ['iso-8859-2', 'pl', legacy('\xb9'), 'a=\\u0161'],
  ['iso-8859-13', 'pl', UNCLEAR, 'a=\\u201D'],
  ['windows-1250', 'pl', Buffer.from('a=ą\n'), 'a=ą'],
  ['windows-1252', 'bg', legacy('\xe4\xe0 \xe8 \xed\xe5'), 'a=\\u0434'],
])(
  'reads an output with --charset %s, unless it is plainly in another',
  (charset, language, output, line) => {
    expect(merged('a=One\nb=Two\n', output, language, charset)).toContain(line);
  },
);

it('advises --charset only if that would not garble the source', () => {
  expect(() => merged('a=One\nb=Two\n', UNCLEAR, 'pl')).toThrow('--charset');
  expect(() => merged('a=Café\nb=Two\n', UNCLEAR, 'pl')).toThrow('Save it as UTF-8. --force');
});
