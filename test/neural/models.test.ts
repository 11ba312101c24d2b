import { cpSync, existsSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { fanfold, FanfoldProcess } from '../support/process.js';
import { until } from '../support/until.js';
import { MockHub, newDataDir, TINY } from './support.js';

let hub, env;

beforeAll(async () => void (hub = await new MockHub().start()));
beforeEach(async () => {
  Object.assign(hub, { refusal: undefined, sendDecoder: undefined, downloads: 0 });
  env = { DATA_DIR: await newDataDir(), HF_ENDPOINT: hub.url };
}, 180_000);
afterAll(() => hub.stop());

const models = (...args) => fanfold(['models', ...args], env);

async function expectRefusal(what, cause) {
  const { code, stderr } = await models('add', what);
  expect([code, stderr.trim().split('\n').at(-1)]).toEqual([1, expect.stringMatching(cause)]);
  const folder = join(env.DATA_DIR, 'models');
  expect(existsSync(folder) ? readdirSync(folder) : []).toEqual([]);
}

it("refuses a password in the mirror's URL, without printing it", async () => {
  env.HF_ENDPOINT = hub.url.replace('//', '//user:secret@');
  await expectRefusal('es', /^(?!.*secret).*HF_ENDPOINT must not hold a user or a password/);
});

it('adds, lists and removes a language, after a download that was killed', async () => {
  hub.sendDecoder = (bytes, response) => response.write(bytes.subarray(0, 1000));
  const killed = new FanfoldProcess(['models', 'add', 'es'], env);
  await until(() => hub.downloads === 1, 60_000);
  await killed.stop('SIGKILL');
  hub.sendDecoder = undefined;

  expect(await models('add', 'ES')).toMatchObject({ code: 0 });
  expect(hub.downloads).toBe(3);
  expect((await models('remove', 'Xenova/opus-mt-es-en')).code).toBe(0);
  expect((await models('list')).stdout).toMatch(/^MODEL.*\nXenova\/opus-mt-en-es +1 +en:es\n$/);
});

it('names a hub that refuses', async () => {
  hub.refusal = 403;
  await expectRefusal('es', /Cannot fetch the model Xenova\/opus-mt-en-es: \S+ answered 403/);
});

it('keeps nothing of a download that is corrupt, or breaks off', async () => {
  hub.sendDecoder = (bytes, response) => response.end(bytes.fill(7, 200_000, 200_001));
  await expectRefusal('es', /decoder_model_merged_quantized.onnx arrived corrupt/);
  hub.sendDecoder = (bytes, response) =>
    response.write(bytes.subarray(0, 1000), () => response.destroy());
  await expectRefusal('es', /decoder_model_merged_quantized.onnx broke off/);
});

it('keeps no model that fails on the known sentence', async () => {
  await expectRefusal('fr:en=some/model', /translates "La maison est rouge."|The model's answer/);
});

it('names what is wrong with a folder', async () => {
  await expectRefusal(
    `en:es=${env.DATA_DIR}`,
    /its folder lacks config.json, tokenizer.json, onnx/,
  );
  const copy = join(env.DATA_DIR, 'copy');
  cpSync(TINY, copy, { recursive: true });
  truncateSync(join(copy, 'onnx/encoder_model_quantized.onnx'), 50_000);
  await expectRefusal(
    `en:es=${copy}`,
    /encoder_model_quantized.onnx cannot be loaded: it is cut short/,
  );
});
