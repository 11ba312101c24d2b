import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { Fleet } from './support/fleet.js';

const fleet = new Fleet();
let customer;

beforeAll(async () => {
  await fleet.open({ ENGINES: 'apertium,test', ENGINE_TEST_SHIELD: 'on', WORKER_CONCURRENCY: '2' });
  customer = await fleet.customer(await fleet.start('all'));
});
afterEach(() => fleet.engine.reset());
afterAll(() => fleet.close());

const run = async (fields) => (await customer.submit(fields).expect(200)).body;
const spanish = (fields) =>
  run({ engine: 'apertium', sourceLang: 'en', targetLang: 'es', ...fields });
const sources = (body) => body.segments.map(({ source }) => source);
const occurrences = (text, part) => text.split(part).length - 1;

describe('through Apertium', () => {
  it('keeps white space', async () => {
    const { text } = await spanish({ text: '  Open the gate.\n\n\tFeed the hens.  \n' });
    expect(text).toMatch(/^ {2}\S[^\n]*puerta\.\n\n\t\S[^\n]*gallinas\. {2}\n$/);
  });

  it('keeps CRLF line ends', async () => {
    const { text } = await spanish({ text: 'Lock the door.\r\n\r\nHide the key.\r\n' });
    expect(text).toMatch(/^[^\r\n]*puerta\.\r\n\r\n[^\r\n]+\.\r\n$/);
  });

  it('reads a sentence that is wrapped in HTML as one', async () => {
    const body = await spanish({
      format: 'html',
      text: '<p>The parcel you\n\t\tordered has\n\t\tarrived.</p>',
    });
    expect(body.segments).toHaveLength(1);
    expect(body.text).toMatch(/^<p>[^<>]*llegado\.<\/p>$/);
  });

  it('keeps an emoji whole between two sentences', async () => {
    const { text } = await spanish({ text: 'The cake is ready. 👩🏽‍🍳 Bring two plates.' });
    expect(text).toMatch(/^El pastel [a-zá ]+\. 👩🏽‍🍳 [a-z ]+ dos platos\.$/i);
  });

  it('carries inline tags through one segment', async () => {
    const text = '<p>Press the <b>red</b> <a href="/a?x=1&amp;y=2">button</a> now.</p>';
    const body = await spanish({ format: 'html', text });
    expect(sources(body)).toEqual(['Press the red button now.']);
    expect(body.text).toMatch(
      /^<p>[^<>]*<a href="\/a\?x=1&amp;y=2">botón<\/a> <b>rojo<\/b>[^<>]*<\/p>$/,
    );
  });

  it('leaves entities escaped exactly once', async () => {
    const { text } = await spanish({
      format: 'html',
      text: '<p>Type &lt;b&gt; for salt &amp; pepper.</p>',
    });
    expect(text).toMatch(/^<p>[^<&]*&lt;b&gt;[^<&]*&amp;[^<&]* sal\.<\/p>$/);
  });

  it('returns each placeholder once', async () => {
    const { text } = await spanish({ text: 'Your {color} {{item}} ships on %(day)s to %2$s.' });
    const placeholders = ['{color}', '{{item}}', '%(day)s', '%2$s'];
    expect(placeholders.map((part) => occurrences(text, part))).toEqual([1, 1, 1, 1]);
    expect(text).not.toContain('Your');
  });

  it('changes only the prose of Markdown', async () => {
    const text = '## Setup\n\n1. **Open** the [guide](docs/a_b.md).\n\n```sh\nmake all\n```\n';
    expect((await spanish({ format: 'markdown', text })).text).toMatch(
      /^## \S+\n\n1\. \*\*Ab\p{L}+\*\* \p{L}+ \[guía\]\(docs\/a_b\.md\)\.\n\n```sh\nmake all\n```\n$/u,
    );
  });

  it('takes a cue as one segment, and bills neither its number nor its timing', async () => {
    const head = '7\r\n00:00:01,000 --> 00:00:03,000\r\n';
    const body = await spanish({
      format: 'srt',
      text: `${head}The ferry leaves\r\nbefore sunrise.\r\n`,
    });
    expect(sources(body)).toEqual(['The ferry leaves before sunrise.']);
    expect(body.usage.inputCharacters).toBe(32);
    expect(body.text).toMatch(new RegExp(`^${head}[^\\r\\n]*transbordador\\r\\n[^\\r\\n]+\\r\\n$`));
  });

  it('returns empty items unchanged, with no engine call', async () => {
    const body = await spanish({ text: ['Yes.', '', '  ', 'No.'] });
    expect(body.text).toEqual(['Sí.', '', '  ', expect.stringMatching(/^N/)]);
    expect(body.segments.map(({ item }) => item)).toEqual([0, 3]);
  });

  it('takes language codes in any case and with regions, and names one that it lacks', async () => {
    const body = await spanish({ sourceLang: 'EN-us', targetLang: 'ES', text: 'Good night.' });
    expect(body).toMatchObject({
      sourceLang: 'en',
      targetLang: 'es',
      text: expect.stringMatching(/noche/i),
    });
    const refused = await customer.wait({
      engine: 'apertium',
      sourceLang: 'zh-Hant',
      targetLang: 'es',
      text: 'a',
    });
    expect([refused.status, refused.body.detail]).toEqual([
      400,
      expect.stringMatching(/^sourceLang "zh-Hant"/),
    ]);
  });

  it("keeps Apertium's reserved characters, and adds none", async () => {
    const source = 'Pay $5 and/or 2*3 ^ [tag] #1 @desk \\ {x} <y>.';
    const symbols = (text) => [...text.replace(/[\p{L}\d\s]/gu, '')].sort();
    expect(symbols((await spanish({ text: source })).text)).toEqual(symbols(source));
    expect((await spanish({ text: 'The house is red.' })).text).toBe('La casa es roja.');
  });

  it('counts code points without markup, in the reply and in the ledger', async () => {
    const { id, usage } = await spanish({
      format: 'html',
      text: '<p class="x">Hi <b>you</b> 😀</p>',
    });
    expect([usage.inputCharacters, (await fleet.settled(customer, id)).inputCharacters]).toEqual([
      8, 8,
    ]);
  });

  it('detects a missing source language, and refuses one that the engine lacks', async () => {
    const body = await run({ text: 'La casa es roja y la puerta es verde.', targetLang: 'en' });
    expect(body).toMatchObject({
      engine: 'apertium',
      sourceLang: 'es',
      text: expect.stringMatching(/house/),
    });
    const text = 'Das Haus ist rot und die Tür ist grün, aber der Garten ist leer.';
    const refused = await customer.wait({ engine: 'apertium', text, targetLang: 'es' });
    expect(refused.body).toMatchObject({
      code: 'unsupported_language',
      detail: expect.stringMatching(/sourceLang/),
    });
  });

  it("keeps the structure, links and code of the project's README", async () => {
    const readme = readFileSync('README.md', 'utf8');
    const { text } = await spanish({ format: 'markdown', text: readme });
    const describeToken = ({ type, attrs, content }) =>
      JSON.stringify([type, attrs, /code|fence|html/.test(type) ? content : null]);
    // Words move within a sentence, and their inline markup with them.
    const structure = (markdown) =>
      new MarkdownIt({ html: true }).parse(markdown, {}).map((block) => [
        describeToken(block),
        block.children
          ?.filter(({ type }) => !/^(text|softbreak)$/.test(type))
          .map(describeToken)
          .sort(),
      ]);
    expect(structure(text)).toEqual(structure(readme));
    expect(text).toContain(' petición ');
  });
});

describe('in languages that Apertium lacks here', () => {
  const through = (fields) => run({ engine: 'test', ...fields });

  it('cuts Thai between words, within the cap', async () => {
    const text = 'วันนี้ฝนตกหนักมากเราจึงอยู่บ้านและอ่านหนังสือ';
    const parts = sources(await through({ sourceLang: 'th', maxSegmentCharacters: 16, text }));
    const wordStarts = [...new Intl.Segmenter('th', { granularity: 'word' }).segment(text)].map(
      ({ index }) => index,
    );
    expect(parts.join('')).toBe(text);
    expect(
      parts.filter((part) => part.length > 16 || !wordStarts.includes(text.indexOf(part))),
    ).toEqual([]);
  });

  it.each([
    ['zh', ['下雨。', '晴天。'], '下雨。晴天。'],
    ['en', ['It rains.', 'It clears.'], 'It rains. It clears.'],
  ])('joins Japanese sentences as %s is written', async (targetLang, results, joined) => {
    fleet.engine.answer = ({ index }) => results[index];
    const text = '今日は雨です。明日は晴れです。';
    expect(
      (await through({ sourceLang: 'ja', targetLang, maxSegmentCharacters: 10, text })).text,
    ).toBe(joined);
  });

  it('does not end a German sentence at an abbreviation or an ordinal', async () => {
    const sentences = ['Der Markt ist offen.', 'Dr. Muster kauft z. B. Äpfel am 3. Mai.'];
    const body = await through({
      sourceLang: 'de',
      maxSegmentCharacters: 45,
      text: sentences.join(' '),
    });
    expect(sources(body)).toEqual(sentences);
  });

  it('does not call a segment done when the engine loses a placeholder', async () => {
    fleet.engine.answer = ({ text }) => text.replace('<x1/>', '');
    expect((await through({ text: 'Your {color} hat.' })).segments).toMatchObject([
      { status: 'failed' },
    ]);
  });
});

describe('a file as the body', () => {
  const send = (type, bytes, query = '') =>
    customer
      .post(`/v1/requests?engine=test${query}`)
      .type(type)
      .serialize((body) => body)
      .send(bytes);
  const page = '<p title="été">Café crème, déjà payé à Noël.</p>\r\n';

  it.each([
    ['UTF-8 with a byte order mark', 'text/html', Buffer.from(`\ufeff${page}`)],
    ['UTF-16', 'text/html', Buffer.from(`\ufeff${page}`, 'utf16le')],
    ['a declared charset', 'Text/HTML; charset="ISO-8859-1"', Buffer.from(page, 'latin1')],
  ])('is read in %s', async (_, type, bytes) => {
    const { body } = await send(type, bytes).expect(200);
    expect(body.text).toBe('<p title="ÉTÉ">CAFÉ CRÈME, DÉJÀ PAYÉ À NOËL.</p>\r\n');
  });

  it('is read in a legacy charset that nothing declares', async () => {
    const text = `${page}<p>Nous sommes fermés le dimanche, et la terrasse ouvre dès le mois de mai.</p>`;
    fleet.engine.answer = (call) => call.text;
    const { body } = await send('text/html', Buffer.from(text, 'latin1')).expect(200);
    expect(body.text).toBe(text);
  });

  it('takes its fields from the query string, and refuses an unknown one', async () => {
    const query = `&newlines=join&deadlineMs=20000&params=${encodeURIComponent('{"tone":"dry"}')}`;
    await send('text/plain', Buffer.from('one\ntwo'), query).expect(200);
    expect(fleet.engine.calls).toMatchObject([{ text: 'one two', params: { tone: 'dry' } }]);
    const { body } = await send('text/plain', Buffer.from('a'), '&to=es').expect(400);
    expect(body.detail).toMatch(/^Unknown field "to"/);
  });

  it('comes back whole when it is large enough to be handled on a thread', async () => {
    fleet.engine.answer = ({ text }) => text;
    const text = `- A *long* [list](a.md) of ${'words '.repeat(80)}.\n`.repeat(300);
    expect((await send('text/markdown', Buffer.from(text)).expect(200)).body.text).toBe(text);
  });

  it('comes back whole when the record of its markup is larger than a column can hold', async () => {
    const text = '[a](b) '.repeat(142_000);
    const fields = { text, format: 'markdown', maxSegmentCharacters: 20_000, deadlineMs: 120_000 };
    fleet.engine.answer = (call) => call.text;
    expect((await run({ engine: 'test', ...fields })).text === text).toBe(true);
  }, 240_000);
});
