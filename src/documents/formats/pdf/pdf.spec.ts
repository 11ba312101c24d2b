import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { PDF, PdfDict, PdfRef, PdfStream } from '@libpdf/core';
import fc from 'fast-check';
import { linesAt, pdfFile, pdfStream, SCAN, textOfPdf } from '../../../../test/support/pdf.js';
import { SPLIT_OPTIONS } from '../../../../test/support/zipped.js';
import { assemblePdf, proseOfPdf, splitPdf } from './files.js';
import { contains, overlapY } from './geometry.js';
import { Interpreter } from './reading/interpreter.js';
import { titlesOf } from './reading/titles.js';
import { PdfFile } from './syntax/pdf-file.js';

const FERRY = [
  'The early ferry left the harbour before sunrise, and the',
  'captain counted the boxes on its deck. Nobody spoke',
  'until the island came into view.',
];
const onWords = (change: (word: string) => string) => (source: string) =>
  source.replace(/<[^>]*>|\p{L}+/gu, (word) => (word.startsWith('<') ? word : change(word)));
const shout = onWords((word) => word.toUpperCase());

const split = (file: Uint8Array, targetLang = 'es') =>
  splitPdf(file, { ...SPLIT_OPTIONS, format: 'pdf', targetLang });

async function sourcesOf(...file: Parameters<typeof pdfFile>) {
  return (await split(pdfFile(...file))).segments.map(({ source }) => source);
}

async function translate(
  file: Uint8Array,
  engine: (source: string) => string | null = shout,
  targetLang = 'es',
) {
  const { segments, layout } = await split(file, targetLang);
  const results = segments.map((segment) => ({ ...segment, result: engine(segment.source) }));
  return assemblePdf(file, layout, results, targetLang);
}

/** What the first page draws. A glyph's `baseline` is the negative of its height on the page. */
async function drawingOf(bytes: Uint8Array) {
  const file = await PdfFile.open(bytes);
  const { glyphs, shapes } = new Interpreter(file).draw(file.pages[0]!);
  return { file, shapes, glyphs: glyphs.filter(({ text }) => text !== ' ') };
}

describe('reading', () => {
  it.each([
    ['11 0 R', '/FlateDecode'],
    ['11 0 R', '[/FlateDecode]'],
    ['[11 0 R]', '/FlateDecode'],
  ])('reads a stream whose filter is %s, for %s', async (reference, filter) => {
    const form = pdfStream(linesAt(72, 700, FERRY), '/Subtype /Form /BBox [0 0 612 792]');
    const objects = [form.replace('/FlateDecode', reference), filter];
    const file = pdfFile(['/F Do'], { objects, resources: '/XObject << /F 10 0 R >>' });
    expect((await split(await translate(file))).segments[0]?.source).toBe(shout(FERRY.join(' ')));
  });

  it('joins wrapped lines, and parts headings, paragraphs and the lines of an address', async () => {
    const page =
      linesAt(72, 740, ['Harbour Office', '12 Quay Street', 'Portsmouth']) +
      linesAt(72, 690, [
        '{B}The first day',
        `{R}${FERRY[0]}`,
        ...FERRY.slice(1),
        'Then it rained.',
      ]);
    expect(await sourcesOf([page])).toEqual([
      ...['Harbour Office', '12 Quay Street', 'Portsmouth', 'The first day'],
      FERRY.join(' '),
      'Then it rained.',
    ]);
  });

  it('goes by places, whatever the order in which the characters are drawn', async () => {
    const letters = [...'AAAA BBBB'].map((letter, at) => linesAt(72 + 6.67 * at, 700, [letter]));
    expect(await sourcesOf([letters.reverse().join('')])).toEqual(['AAAA BBBB']);
  });

  it('mends a divided word, and keeps the hyphen of a compound', async () => {
    const lines = [
      'A well-known ferry left the harbour before the sun-',
      'rise, and its captain sailed it along the very well-',
      'known route.',
    ];
    expect(await sourcesOf([linesAt(72, 700, lines)])).toEqual([
      'A well-known ferry left the harbour before the sunrise, and its captain sailed it along the very well-known route.',
    ]);
  });

  it('follows a sentence into the next column and the next page, past a header', async () => {
    const header = (page: number) =>
      linesAt(72, 760, [`Harbour report, page ${page} of 9`]) + linesAt(300, 30, [`${page}`]);
    const second = [
      'until the island came into view, and then the captain',
      'rang the bell that hung above the wheel, as he had',
    ];
    const pages = [
      header(1) + linesAt(330, 700, second) + linesAt(72, 700, FERRY.slice(0, 2)),
      header(2) + linesAt(72, 700, ['always done.']),
    ];
    expect(await sourcesOf(pages)).toEqual([
      'Harbour report, page <x1/> of 9',
      [...FERRY.slice(0, 2), ...second, 'always done.'].join(' '),
    ]);
    const [, last] = await textOfPdf(await translate(pdfFile(pages)));
    expect(last).toMatch(/^HARBOUR REPORT, PAGE 2 OF 9 .*DONE\. 2$/);
  });

  it('takes items without their markers, and cells one by one', async () => {
    const list = linesAt(72, 700, [
      '\x95 red boats',
      '\x95 blue boats',
      '1. First item',
      '2. Second item',
    ]);
    const table =
      linesAt(72, 600, ['Route', 'North Island']) +
      linesAt(200, 600, ['Ship', 'Mary Rose']) +
      linesAt(300, 600, ['Fare', '12.50']);
    expect(await sourcesOf([list + table])).toEqual([
      ...['red boats', 'blue boats', 'First item', 'Second item'],
      ...['Route', 'Ship', 'Fare', 'North Island', 'Mary Rose'],
    ]);
  });

  it('makes marks of bold, italic, code and formulas, and leaves out listings', async () => {
    const page =
      linesAt(72, 700, [
        'Run {C}sail --now{R} for a {B}fast{R} or {I}slow{R} trip at {S}a{R}=3 knots.',
      ]) +
      linesAt(72, 650, ['{C}sail the boat home']) +
      linesAt(72, 600, ['speed = distance / time;']);
    expect(await sourcesOf([page])).toEqual([
      'Run <x1/> for a <x2>fast</x2> or <x3>slow</x3> trip at <x4/> knots.',
    ]);
  });

  it('reads a justified line whole, however wide its spaces are', async () => {
    // The spacing makes each full line as long as the first.
    const lines: [string, number][] = [
      ['Passengers who came on board had', 0],
      ['questions about the', 37.79],
      ['extraordinarily complicated', 43.94],
      ['timetable.', 0],
    ];
    const page = lines.map(([text, by], at) => `${by} Tw ${linesAt(72, 700 - 12 * at, [text])}`);
    expect(await sourcesOf([page.join('')])).toEqual([lines.map(([text]) => text).join(' ')]);
  });

  it('parts the cells and rows of a table that has no rules and hardly any padding', async () => {
    const rows = [
      ['Harbour dues', 'Berth and pilot', '300.00'],
      ['Crew', 'Wages of the permanent crew', '900.00'],
      ['Fuel', 'diesel for the winter', '120.00'],
    ];
    const page = rows.flatMap((cells, row) =>
      cells.map((cell, at) => linesAt([72, 135.5, 272][at]!, 700 - 14 * row, [cell])),
    );
    expect(await sourcesOf([page.join('')])).toEqual(rows.flatMap((cells) => cells.slice(0, 2)));
  });

  it('parts a bold heading from the number below it', async () => {
    const page = linesAt(72, 700, ['Ferries']) + linesAt(505, 700, ['{B}Fare', '{R}12.50']);
    expect(await sourcesOf([page])).toEqual(['Ferries', 'Fare']);
  });

  it('mends a word that a browser divided at a soft hyphen', async () => {
    const soft = ') Tj /Span << /ActualText <feff00ad> >> BDC [( ) 278] TJ EMC (';
    const lines = ['The early ferry left the harbour with all of its equip|-', 'ment on the deck.'];
    expect(await sourcesOf([linesAt(72, 700, lines).replace('|', soft)])).toEqual([
      'The early ferry left the harbour with all of its equipment on the deck.',
    ]);
  });

  it('keeps a blank inside its sentence, and ends an entry of the contents at its dots', async () => {
    const page =
      linesAt(72, 700, ['The tenant, ________, shall pay ........ pounds.']) +
      linesAt(72, 600, ['Preface ............ iv']);
    expect(await sourcesOf([page])).toEqual([
      'The tenant, <x1/>, shall pay <x2/> pounds.',
      'Preface',
    ]);
  });

  it('takes a footer once, also on the page whose number is the count of pages', async () => {
    const pages = [1, 2].map((page) => linesAt(72, 30, [`Page ${page} of 2`]));
    expect(await sourcesOf(pages)).toEqual(['Page <x1/> of 2']);
  });

  it('makes a mark of an underline that covers most of its sentence', async () => {
    const page = `${linesAt(72, 700, ['A timetable.'])} 81.5 698.5 40.5 0.5 re f`;
    expect(await sourcesOf([page])).toEqual(['A <x1>timetable</x1>.']);
  });

  it.each([
    ['an upright', '1 0 0 1', '[100 400 160 412]'],
    ['a slanting', '0.8 0.6 -0.6 0.8', '[122 454 182 466]'],
  ])('does not give %s watermark the link that it crosses', async (_, turn, box) => {
    const page = `${turn} 72 400 cm ${linesAt(0, 0, ['Draft copy'], { size: 60 })}`;
    const objects = [`<< /Subtype /Link /Rect ${box} >>`];
    expect(await sourcesOf([page], { objects, page: '/Annots [10 0 R]' })).toEqual(['Draft copy']);
  });

  it('takes a letter that is all in a typewriter font as prose', async () => {
    expect(await sourcesOf([linesAt(72, 700, ['{C}We thank you for your letter.'])])).toEqual([
      'We thank you for your letter.',
    ]);
  });

  it('reads text that is printed twice once, and text that is painted over not at all', async () => {
    const twice = linesAt(72, 700, ['Shadow']) + linesAt(72.4, 700.4, ['Shadow']);
    const blacked = `${linesAt(72, 600, ['Secret name'])}70 595 100 16 re f`;
    expect(await sourcesOf([twice + blacked])).toEqual(['Shadow']);
  });

  it('gives prose for language detection', async () => {
    expect(await proseOfPdf(pdfFile([linesAt(72, 700, FERRY)]))).toBe(FERRY.join(' '));
  });
});

describe('writing', () => {
  it('leaves the source text nowhere in the file, and keeps what is not prose', async () => {
    const form = pdfStream(linesAt(72, 500, ['Letterhead']), '/Subtype /Form /BBox [0 0 612 792]');
    const page =
      `/Span << /ActualText (Ferry times) >> BDC ${linesAt(72, 700, ['Ferry times'])} EMC ` +
      `BT /R 10 Tf 72 650 Td [(Tickets) -20000 (12.50)] TJ ET /F Do q 3 Tr ${linesAt(72, 400, ['Unseen'])} Q ` +
      `${linesAt(72, 300, ['Unseen too'])} 70 295 100 16 re f`;
    const source = pdfFile([page], { objects: [form], resources: '/XObject << /F 10 0 R >>' });
    const result = await translate(source);

    expect(await textOfPdf(result)).toEqual(['FERRY TIMES TICKETS 12.50 LETTERHEAD']);
    const pdf = await PDF.load(result);
    const objects = Array.from({ length: 40 }, (_, at) => pdf.getObject(PdfRef.of(at + 1, 0)));
    const streams = objects.filter((one) => one instanceof PdfStream);
    const all = Buffer.concat(streams.map((one) => one.getDecodedData())).toString('latin1');
    expect(all).toContain('TJ');
    expect(all).not.toMatch(/Ferry|Tickets|Letterhead|Unseen/);
    const priceOf = async (file: Uint8Array) =>
      (await drawingOf(file)).glyphs.find(({ text }) => text === '1')!.left;
    expect(await priceOf(result)).toBeCloseTo(await priceOf(source), 2);
  });

  it('keeps size, colour, weight and centring, and embeds only a part of the font', async () => {
    const title = `1 0 0 rg ${linesAt(286, 700, ['{B}Title'], { size: 20 })}`;
    const result = await translate(pdfFile([title]), () => 'Заголовок τίτλος', 'ru');
    const { glyphs } = await drawingOf(result);
    expect(await textOfPdf(result)).toEqual(['Заголовок τίτλος']);
    expect(glyphs[0]).toMatchObject({
      size: 20,
      baseline: -700,
      paint: { components: [1, 0, 0] },
      font: { isBold: true, family: 'sans' },
    });
    expect((glyphs[0]!.left + glyphs.at(-1)!.right) / 2).toBeCloseTo(306, -1);
    expect(result.length).toBeLessThan(15_000);
  });

  it('uses free room before it shrinks, and stays inside a box', async () => {
    const longer = (source: string) => `${source} ${source}`;
    const text = linesAt(72, 700, FERRY);
    const free = await drawingOf(
      await translate(pdfFile([text + linesAt(72, 655, ['Goodbye.'])]), longer),
    );
    expect(new Set(free.glyphs.map(({ size }) => size))).toEqual(new Set([10]));

    const boxed = await drawingOf(await translate(pdfFile([`68 670 260 44 re S ${text}`]), longer));
    const box = { left: 68, right: 328, top: -714, bottom: -670 };
    expect(boxed.glyphs.filter((glyph) => !contains(box, glyph))).toEqual([]);
    expect(boxed.glyphs[0]!.size).toBeLessThan(10);
    expect(boxed.glyphs[0]!.size).toBeGreaterThan(7);
  });

  it('never loses text, or sets it across other text or off the page', async () => {
    const cell = fc.record({
      lines: fc.integer({ min: 0, max: 3 }),
      length: fc.integer({ min: 4, max: 36 }),
      shift: fc.nat(12),
    });
    const cells = fc.array(cell, { minLength: 3, maxLength: 12 });
    const property = fc.asyncProperty(
      cells,
      fc.integer({ min: 1, max: 5 }),
      async (all, growth) => {
        const page = all.map(({ lines, length, shift }, at) =>
          linesAt(
            20 + 195 * (at % 3) + shift,
            200 - 50 * Math.floor(at / 3) - shift,
            FERRY.slice(0, lines).map((line) => line.slice(0, length)),
          ),
        );
        const source = pdfFile([page.join('')]);
        const { glyphs } = await drawingOf(
          await translate(
            source,
            onWords((word) => 'x'.repeat(growth * word.length)),
          ),
        );
        const letters = (await drawingOf(source)).glyphs.filter(({ text }) => /\w/.test(text));
        expect(glyphs.filter(({ text }) => text === 'x')).toHaveLength(growth * letters.length);
        const paper = { left: 0, right: 612, top: -792, bottom: 0 };
        const inOrder = glyphs.toSorted((a, b) => a.left - b.left);
        const crossing = inOrder.filter((a, at) =>
          inOrder
            .slice(at + 1, at + 30)
            .some((b) => a.right - b.left > 0.2 && overlapY(a, b) > 0.2),
        );
        expect([...crossing, ...glyphs.filter((glyph) => !contains(paper, glyph))].length).toBe(0);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });

  it('moves a link and its underline with their words, and translates bookmarks', async () => {
    const source = pdfFile(
      [`${linesAt(72, 700, ['Read the timetable today.'])} 115.5 698.5 40.5 0.5 re f`],
      {
        objects: [
          '<< /Subtype /Link /Rect [115 697 156 709] /A << /S /URI /URI (https://example.com/) >> >>',
          '<< /First 12 0 R /Last 12 0 R >>',
          '<< /Title (First chapter) /Parent 11 0 R >>',
        ],
        page: '/Annots [10 0 R]',
        catalog: '/Outlines 11 0 R',
      },
    );
    const results = {
      'Read the <x1>timetable</x1> today.': '<x1>WW</x1> hoy.',
      'First chapter': 'Глава',
    };
    const { file, glyphs, shapes } = await drawingOf(
      await translate(source, (text) => results[text]),
    );
    const links = file.list(file.pages[0], 'Annots') as PdfDict[];
    const [left, right] = [expect.closeTo(72, 1), expect.closeTo(glyphs[1]!.right, 1)];
    expect(links.map((link) => file.numbers(link, 'Rect'))).toEqual([
      [left, expect.any(Number), right, expect.any(Number)],
    ]);
    expect(file.text(file.dict(links[0], 'A'), 'URI')).toBe('https://example.com/');
    expect(shapes).toMatchObject([{ left, right }]);
    expect([...titlesOf(file)].map(({ text }) => text)).toEqual(['Глава']);
    expect(file.text(file.catalog, 'Lang')).toBe('es');
  });

  it.each([
    [
      'leaves a gradient behind words as it is',
      '/Pattern cs /P scn',
      [{ paint: { isPattern: true } }],
    ],
    ['removes a blurred shadow with its words', '/Blur gs', []],
  ])('%s, and paints no black box there', async (_, paint, expected) => {
    const page = `q ${paint} 72 697 40.5 12 re f Q ${linesAt(72, 700, ['timetable'])}`;
    const resources = '/ExtGState << /Blur << /SMask << /S /Luminosity >> >> >>';
    const { shapes } = await drawingOf(await translate(pdfFile([page], { resources })));
    expect(shapes).toMatchObject(expected);
  });

  it('sets rotated text at its angle, and leaves a paragraph without a result', async () => {
    const page = `${linesAt(72, 700, ['Failed text'])} 0 1 -1 0 300 300 cm ${linesAt(0, 0, ['Upwards'])}`;
    const { glyphs } = await drawingOf(
      await translate(pdfFile([page]), (text) => (text === 'Upwards' ? 'Arriba' : null)),
    );
    const at = (angle: number) =>
      glyphs.flatMap((glyph) => (glyph.angle === angle ? glyph.text : [])).join('');
    expect([at(0), at(90)]).toEqual(['Failedtext', 'Arriba']);
  });

  it('sets Japanese in a font from PDF_FONTS, and ends its lines without spaces', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'fonts-'));
    writeFileSync(join(folder, 'broken.ttf'), 'no font');
    writeFileSync(join(folder, 'jp.ttf'), fontWithIdeographs());
    process.env.PDF_FONTS = folder;
    try {
      const result = await translate(
        pdfFile([linesAt(72, 700, FERRY)]),
        () => '語'.repeat(200),
        'ja',
      );
      const { glyphs } = await drawingOf(result);
      expect(glyphs.map(({ text }) => text).join('')).toBe('語'.repeat(200));
      expect(new Set(glyphs.map(({ size }) => size))).toEqual(new Set([10]));
      expect(Buffer.from(result).includes('+Cousine')).toBe(true);
    } finally {
      delete process.env.PDF_FONTS;
      rmSync(folder, { recursive: true });
    }
  });
});

describe('refusals', () => {
  const page = linesAt(72, 700, FERRY);
  const unmapped =
    '/U << /Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< /Subtype /CIDFontType2 >>] >>';
  const form = (content: string) => ({
    objects: [pdfStream(content, '/Subtype /Form /BBox [0 0 9 9]')],
    resources: '/XObject << /F 10 0 R >>',
  });
  const withPassword = async (options: object) => {
    const pdf = await PDF.load(new Uint8Array(pdfFile([page])));
    pdf.setProtection(options);
    return pdf.save();
  };

  it.each<[string, () => Uint8Array | Promise<Uint8Array>, RegExp]>([
    ['an empty file', () => Buffer.alloc(0), /empty/],
    ['another kind of file', () => Buffer.from('PK\x03\x04'), /not a PDF/],
    ['a file that is cut short', () => pdfFile([page]).subarray(0, 900), /damaged/],
    ['a file without pages', () => Buffer.from('%PDF-1.7\n%%EOF'), /damaged/],
    ['a password', () => withPassword({ userPassword: 'secret' }), /password/],
    ['a scan', () => pdfFile([SCAN]), /scan/],
    ['a scan with text from OCR', () => pdfFile([`${SCAN}3 Tr ${page}`]), /scan/],
    ['a scan with a stamp', () => pdfFile([SCAN + linesAt(400, 15, ['Scanned by Acme'])]), /scan/],
    ['a scan that lies over its text', () => pdfFile([page + SCAN]), /scan/],
    [
      'a font without an encoding',
      () => pdfFile(['BT /U 10 Tf 72 700 Td <00010002000300040005> Tj ET'], { fonts: unmapped }),
      /encoding/,
    ],
    ['too many pages', () => pdfFile(Array<string>(2001).fill('')), /2001 pages/],
    ['a stream that unpacks without end', () => pdfFile([Buffer.alloc(33 * 2 ** 20)]), /32 MiB/],
    ['a form that draws itself', () => pdfFile(['/F Do'], form('/F Do')), /contains itself/],
    [
      'a form that is drawn without end',
      () => pdfFile(['/F Do '.repeat(20_001)], form('')),
      /too complex/,
    ],
  ])('names the cause for %s', async (_, make, message) => {
    await expect(split(await make())).rejects.toMatchObject({
      code: expect.stringMatching(/unreadable|too_large/),
      message: expect.stringMatching(message),
    });
  });

  it('translates a file that opens without a password, and keeps its protection', async () => {
    const result = await translate(await withPassword({ ownerPassword: 'secret' }));
    expect((await PDF.load(result)).isEncrypted).toBe(true);
    expect(await textOfPdf(result)).toEqual([shout(FERRY.join(' '))]);
  });

  it('names the scanned pages among others', async () => {
    expect((await split(pdfFile([SCAN, page, '', SCAN]))).skippedPages).toEqual([1, 4]);
  });

  it.each(['ar', 'he', 'hi', 'th'])('refuses to write %s', async (targetLang) => {
    await expect(split(pdfFile([page]), targetLang)).rejects.toThrow(/needs shaping/);
  });
});

/** A shipped font, with a table of characters that gives three Japanese ones a glyph. */
function fontWithIdeographs(): Buffer {
  const font = readFileSync(
    'node_modules/@expo-google-fonts/cousine/400Regular/Cousine_400Regular.ttf',
  );
  const words = [0, 1, 3, 10, 0, 12, 12, 0, 0, 52, 0, 0, 0, 3];
  for (const letter of 'あア語')
    words.push(0, letter.charCodeAt(0), 0, letter.charCodeAt(0), 0, 40);
  const table = Buffer.from(Uint16Array.from(words).buffer).swap16();
  const entry = font.indexOf('cmap');
  table.copy(font, font.readUInt32BE(entry + 8));
  return font;
}
