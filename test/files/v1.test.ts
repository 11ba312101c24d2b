import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from '@jest/globals';
import { Fleet } from '../support/fleet.js';
import {
  officeFile,
  paragraphsOfWordFile,
  wordBody,
  wordFile,
  wordRun,
} from '../support/office.js';
import { fanfold } from '../support/process.js';
import { until } from '../support/until.js';

const DOCX = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
const ANY = 'application/octet-stream';
const LETTER = wordFile(['Dear reader,', 'The house is red.']);
const fleet = new Fleet();
let customer, otherApi, engine;

beforeAll(async () => {
  ({ engine } = await fleet.open({ ENGINES: 'test,apertium', MAX_ATTEMPTS: '2' }));
  const [api, other] = await Promise.all([fleet.start('all'), fleet.start('api')]);
  [customer, otherApi] = [await fleet.customer(api), other];
});
afterEach(() => engine.reset());
afterAll(() => fleet.close());

const upload = (body, type, query = '') =>
  customer.post(`/v1/requests?${query}`).type(type).send(body);
const fileOf = (id, query = '') =>
  customer.via(otherApi).get(`/v1/requests/${id}/file${query}`).responseType('blob');
const paragraphsOf = async (...args) =>
  paragraphsOfWordFile((await fileOf(...args).expect(200)).body);

it('translates a Word file, gives it through another node, and deletes it at settlement', async () => {
  const { body } = await upload(LETTER, DOCX, 'targetLang=es').expect(200);
  expect(body).toMatchObject({ engine: 'apertium', sourceLang: 'en', partial: false });
  expect(body).not.toHaveProperty('text');
  expect((await fileOf(body.id)).headers).toMatchObject({
    'content-type': DOCX,
    'content-disposition': expect.stringMatching(`^attachment; filename="?${body.id}.docx`),
  });
  expect((await paragraphsOf(body.id))[1]).toBe('La casa es roja.');
  await (await fleet.customer(otherApi)).get(`/v1/requests/${body.id}/file`).expect(404);

  await fleet.settled(customer, body.id);
  expect(await fleet.db.count('file_parts WHERE request_id = ?', [body.id])).toBe(0);
  await fileOf(body.id).expect(410);
});

it('gives a partial file only with fallback, and the whole after a resume', async () => {
  engine.answer = ({ index, text }) => (index === 1 ? { status: 400 } : text.toUpperCase());
  const first = (await upload(LETTER, ANY, 'format=docx').expect(200)).body;
  expect((await customer.get(`/v1/requests/${first.id}/file`).expect(409)).body.code).toBe(
    'incomplete',
  );
  expect(await paragraphsOf(first.id, '?fallback=source')).toEqual([
    'DEAR READER,',
    'The house is red.',
  ]);

  engine.reset();
  const { id } = (await customer.post(`/v1/requests/${first.id}/resume`).expect(200)).body;
  await fleet.settled(customer, first.id);
  expect(await paragraphsOf(id)).toEqual(['DEAR READER,', 'THE HOUSE IS RED.']);
});

it('joins a resend of the same file, and tells another file from it', async () => {
  const send = (file) => upload(file, DOCX).set('Idempotency-Key', 'letter');
  const { id } = (await send(LETTER).expect(200)).body;
  expect((await send(LETTER).expect(200)).body.id).toBe(id);
  await send(wordFile(['Another.'])).expect(422);
});

it('keeps a file that is larger than a packet', async () => {
  const picture = randomBytes(20 * 1024 * 1024);
  const file = officeFile([wordBody(`<w:p>${wordRun('A picture.')}</w:p>`)], {
    'word/media/image1.png': picture,
  });
  const { body } = await upload(file, DOCX).expect(200);
  expect((await fileOf(body.id).expect(200)).body.includes(picture.subarray(-1000, -900))).toBe(
    true,
  );
});

it.each([
  ['a PDF', Buffer.from('%PDF-1.7\n'), DOCX, 400, /PDF/],
  ['a file that is cut short', LETTER.subarray(0, -30), DOCX, 400, /cut short/],

  ['a file of no named format', LETTER, ANY, 415, /format/],
  ['a zipped format in JSON', '{"text": "a", "format": "docx"}', 'json', 400, /as the body/],
])('refuses %s by its cause, and stores nothing', async (_, file, type, status, cause) => {
  const stored = await customer.usage();
  expect((await upload(file, type).expect(status)).body.detail).toMatch(cause);
  expect((await customer.usage()).requests).toBe(stored.requests);
});

it('refuses a file over the limit by its length, before it has come', async () => {
  const { body } = await upload(LETTER, DOCX)
    .set('Content-Length', 33 * 2 ** 20)
    .expect(413);
  expect(body.detail).toMatch(/32 MiB/);
});

it('gives a catalogue back in the style that it was saved in, and its notes to the engine', async () => {
  const saved = (word) =>
    `\ufeff{\r\n\t"open": "${word}",\r\n\t"@open": {"description": "A verb"}\r\n}`;
  const { body } = await upload(
    Buffer.from(saved('Open')),
    ANY,
    'format=json&context=An+app',
  ).expect(200);
  expect(String((await fileOf(body.id).expect(200)).body)).toBe(saved('OPEN'));
  expect(engine.calls[0].context).toMatch(/^An app\n\n.*A verb/s);
});

it('gives a page as an attachment that cannot run, and no file for an array', async () => {
  const { body } = await customer.wait({ text: '<p>Hi</p>', format: 'html' });
  const page = await fileOf(body.id).expect(200);
  expect([String(page.body), page.headers['content-security-policy']]).toEqual([
    '<p>HI</p>',
    'sandbox',
  ]);
  await fileOf((await customer.wait({ text: ['a', 'b'] })).body.id).expect(400);
});

it('passes frontMatter and anchors to the reader', async () => {
  const page = '---\ntitle: Cats\nslug: cats\n---\n\n# Big cats\n';
  const { body } = await upload(
    page,
    'text/markdown',
    'frontMatter=title,description&anchors=attribute',
  );
  expect(body.text).toMatch(
    /^---\ntitle: "?CATS"?\nslug: cats\n---\n\n# BIG CATS \{#big-cats\}\n$/,
  );
});

it('keeps a result with damaged marks after the last attempt, if asked to simplify', async () => {
  engine.answer = () => 'No marks left';
  const fields = { text: '<p>One <b>two</b> <img src="a.png"> three</p>', format: 'html' };
  expect((await customer.wait(fields)).body.segments[0].error.code).toBe('marks_damaged');
  const { body } = await customer.wait({ ...fields, damagedMarks: 'simplify' });
  expect(body.segments).toMatchObject([{ status: 'done', simplified: true, attempts: 2 }]);
  expect(body.text).toMatch(/No marks .*left/);
  expect(body.text).toContain('<img src="a.png">');
});

it('translates a Word file from the command line, by its extension', async () => {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'fanfold-files-'));
  fs.writeFileSync(join(cwd, 'Letter.DOCX'), LETTER);
  const env = { FANFOLD_URL: customer.url, FANFOLD_KEY: customer.key };
  const run = await fanfold(['translate', 'Letter.DOCX', '--to', 'es', '-d', '.'], env, { cwd });
  expect(run).toMatchObject({ code: 0, stderr: '' });
  await until(() => fs.existsSync(join(cwd, 'Letter.es.DOCX')));
  expect(paragraphsOfWordFile(fs.readFileSync(join(cwd, 'Letter.es.DOCX')))[1]).toBe(
    'La casa es roja.',
  );
  fs.rmSync(cwd, { recursive: true });
});
