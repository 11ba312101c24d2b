import { createMultibyteEncoder } from '@exodus/bytes/multi-byte.js';
import { createSinglebyteEncoder } from '@exodus/bytes/single-byte.js';
import { describe, expect, it, jest } from '@jest/globals';
import { decode } from './decode.js';

const TEXT = '“Café” costs 3 €.\r\nНет 🚢\rend\n';
const RUSSIAN =
  'Паром уходит рано утром, и мы не хотим на него опоздать.\nВозьми билеты и тёплую одежду.';
const POLISH = 'Łódź odpływa wcześnie rano, więc proszę się nie spóźnić.';
const utf16 = (text) => Buffer.from(text, 'utf16le');
const encode = (text, charset) =>
  (/jis|gbk|euc|big5/.test(charset) ? createMultibyteEncoder : createSinglebyteEncoder)(charset)(
    text,
  );

describe('decode', () => {
  it('reads a .properties file with escapes as Latin-1, whatever its language', () => {
    const text = '# ©\na=«\\u0410»\n';
    expect(decode(Buffer.from(text, 'latin1'), 'properties', { languages: ['ru'] })).toBe(text);
  });

  it.each([
    ['UTF-8', Buffer.from(TEXT)],
    ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
    ['UTF-16LE with a mark', utf16(`\ufeff${TEXT}`)],
    ['UTF-16BE with a mark', utf16(`\ufeff${TEXT}`).swap16()],
    ['UTF-16LE', utf16(TEXT)],
    ['UTF-16BE', utf16(TEXT).swap16()],
  ])('reads %s and keeps its line ends', (_, bytes) => {
    expect(decode(bytes, 'text')).toBe(TEXT);
  });

  it.each([
    ['windows-1252', 'Un café.'],
    ['windows-1252', 'It’s “only” 3 €.'],
    ['windows-1252', '¿Mañana sale el barco? Sí, señor.'],
    ['windows-1252', 'Die Fähre fährt früh, grüß dich.'],
    ['windows-1252', 'Le bateau part très tôt, à côté du marché.'],
    ['windows-1252', 'Båten går tidlig fra øya, vær der.'],
    ['windows-1252', 'A embarcação não sai amanhã.'],
    ['windows-1250', POLISH],
    ['iso-8859-2', POLISH],
    ['windows-1250', 'Loď odplouvá brzy ráno, přijďte včas a vezměte si svetr.'],
    ['windows-1254', 'Vapur sabah erken kalkıyor, lütfen geç kalmayın ve ışığı kapatın.'],
    ['windows-1251', RUSSIAN],
    ['koi8-r', RUSSIAN],
    ['windows-1253', 'Το πλοίο φεύγει νωρίς το πρωί και δεν θέλουμε να το χάσουμε.'],
    ['shift_jis', '船は朝早く出ますので、遅れないでください。切符を忘れないように。'],
    ['gbk', '我们的船明天早上出发，请大家不要迟到，也不要忘了带上自己的票。'],
    ['big5', '我們的船明天早上出發，請大家不要遲到，也不要忘了帶上自己的票。'],
    ['euc-kr', '배는 아침 일찍 출발하니 늦지 않게 오시기 바랍니다. 표를 잊지 마세요.'],
  ])('sees that a file is in %s: %s', (charset, text) => {
    expect(decode(encode(text, charset), 'text')).toBe(text);
    const cue = `1\r\n00:00:01,000 --> 00:00:02,000\r\n${text}\r\n\r\n`.repeat(3);
    expect(decode(encode(cue, charset), 'srt')).toBe(cue);
  });

  it.each([
    ['it', 'windows-1252', 'Sì'],
    ['es', 'windows-1252', 'envío'],
    ['en', 'windows-1252', '½'],
    ['es', 'macintosh', 'La información está en la sección de configuración del año.'],
    ['pl', 'windows-1250', 'Pełny ekran'],
    ['cs', 'windows-1250', 'Pevný disk'],
    ['el', 'iso-8859-7', 'Άλλα αρχεία'],
    ['he', 'windows-1255', 'Shotwell תמונות'],
    ['ja', 'euc-jp', 'Account Activity アカウント'],
  ])('considers only the charsets of the language %s: %s', (language, charset, text) => {
    expect(decode(encode(text, charset), 'text', { languages: [language] })).toBe(text);
  });

  it.each([
    ['Fenêtre déjà fermée', 'windows-1252', []],
    ['Ça va très bien.', 'windows-1252', []],
  ])('refuses "%s", which two charsets read equally well', (text, charset, languages) => {
    expect(() => decode(encode(text, charset), 'text', { languages })).toThrow(
      /could be in \S+ or \S+\. .*charset=/,
    );
  });

  it('prints nothing when it refuses a file that fits no charset of its language', () => {
    const warn = jest.spyOn(console, 'warn');
    const bytes = Buffer.from('abc \x81\xff\xd2 def', 'latin1');
    expect(() => decode(bytes, 'text', { languages: ['el'] })).toThrow('name its charset');
    expect(warn).not.toHaveBeenCalled();
    warn.mockRestore();
  });

  it('refuses a charset of MS-DOS', () => {
    const bytes = Buffer.from('La informaci\xa2n est\xa0 en la secci\xa2n del a\xa4o.', 'latin1');
    expect(() => decode(bytes, 'text')).toThrow('seems to be in cp850');
  });

  it('reads UTF-8 that starts like the signature of a binary file', () => {
    expect(decode(Buffer.from('BMW öffnet.'), 'text')).toBe('BMW öffnet.');
  });

  it('believes a byte order mark, then the header, then a meta tag', () => {
    const page = '<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">да';
    expect(decode(encode(page, 'koi8-r'), 'html')).toBe(page);
    expect(decode(encode(page, 'windows-1251'), 'html', { charset: 'CP1251' })).toBe(page);
    expect(decode(Buffer.from(`\ufeff${page}`), 'html', { charset: 'latin1' })).toBe(page);
  });

  it('sees through a meta tag that a conversion left behind', () => {
    const [old, recent] = ['<meta charset="latin1">café', '<meta charset="utf-8">Un café.'];
    expect(decode(Buffer.from(old), 'html')).toBe(old);
    expect(decode(encode(recent, 'windows-1252'), 'html')).toBe(recent);
  });

  it.each(
    [
      [
        'Line 2 of the file is not valid UTF-8',
        Buffer.concat([Buffer.from('é ü\n'), Buffer.of(0xe9)]),
      ],
      [
        'Line 3 of the file is not valid UTF-8',
        Buffer.concat([Buffer.from(`${RUSSIAN}\n`), Buffer.of(0xe9), Buffer.from(RUSSIAN)]),
      ],
      ['Line 1 of the file is not valid UTF-8', encode('café', 'windows-1252'), 'utf-8'],
      ['Line 1 of the file is not valid UTF-16LE', utf16('\ufeffcut').subarray(0, -1)],
      ['Line 2 of the file has a NUL', Buffer.from('We row out.\nWe fish.\0\nWe go home.\0\n')],
      ['UTF-32', Buffer.of(0xff, 0xfe, 0, 0, 0x61, 0, 0, 0)],
      ['binary', Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01', 'latin1')],
      ['binary', Buffer.of(0x1f, 0x8b, 8, 0, 0, 0), 'utf-8'],
      ['binary', Buffer.from('%PDF-1.7\n')],
      ['charset in Content-Type is unknown', Buffer.from('a'), 'morse'],
    ].map(([cause, bytes, charset]) => ({ cause, bytes, charset })),
  )('refuses a file and says: $cause', ({ cause, bytes, charset }) => {
    expect(() => decode(bytes, 'text', { charset })).toThrow(cause);
  });
});
