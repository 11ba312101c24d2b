import { DocumentError } from '../document.js';
import type { Passage, Span, Token } from '../passage.js';
import { type Line, linesOf, trimmed } from './lines.js';
import { checkNesting } from './nesting.js';
import { decodedTokens } from './references.js';

type Subtitles = 'srt' | 'vtt';

/** Loose enough for short fields, full stops or colons for commas, and a mangled arrow. */
const TIMING = /^\s*-?\d{1,4} ?:[\d:.,; ]{1,20}\t*[-–—]{1,3} ?>\s*-?\d/;
const VTT_BLOCK = /^\s*(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)/;
/** Tags, karaoke times, overrides such as `{\an8}`, and the end-of-file mark of DOS. */
const MARKUP =
  /<(\/?)([A-Za-z]+)[^<>]{0,200}>|<\d[\d:.]{1,20}>|\{(?:\\|[A-Za-z]:)[^{}]{0,200}\}|\cZ/g;

export function* subtitlePassages(document: string, format: Subtitles): Generator<Passage> {
  // SubRip that was saved from a web page has its arrows escaped.
  const isTiming = (text = ''): boolean =>
    TIMING.test(format === 'srt' ? text.replace('&gt;', '>') : text);
  const lines = linesOf(document);
  let cue: Line[] = [];
  let [inCue, startsBlock, sinceTiming] = [false, true, -Infinity];
  for (let line = lines.next().value, next; line; line = next) {
    next = lines.next().value;
    const text = line.text.trim();
    sinceTiming = isTiming(text) ? 0 : sinceTiming + 1;
    if (sinceTiming === 0) inCue = true;
    else if (format === 'vtt' && startsBlock && VTT_BLOCK.test(text)) inCue = false;
    const isNumber = /^\d+$/.test(text);
    const isName = (isNumber || (format === 'vtt' && startsBlock)) && isTiming(next?.text);
    const isLoneNumber = isNumber && startsBlock && sinceTiming !== 2;
    if (inCue && text && sinceTiming > 0 && !isName && !isLoneNumber) cue.push(line);
    else if (cue.length > 0) {
      yield cuePassage(document, cue, format);
      cue = [];
    }
    startsBlock = text === '';
  }
  if (cue.length > 0) yield cuePassage(document, cue, format);
  if (sinceTiming < 0) checkEmpty(document, format);
}

function checkEmpty(document: string, format: Subtitles): void {
  if (document.trim() === '' || (format === 'vtt' && VTT_BLOCK.test(document))) return;
  const timing = format === 'srt' ? '00:00:01,000 --> 00:00:03,000' : '00:01.000 --> 00:03.000';
  throw new DocumentError(
    'unreadable_document',
    `The text is not ${format}: it has no timing line such as "${timing}". Check the format.`,
  );
}

function cuePassage(document: string, lines: Line[], place: Subtitles): Passage {
  const tokens: Token[] = [];
  const open: [name: string, token: Token][] = [];
  const addText = (span: Span): void => {
    if (span.start === span.end) return;
    if (place === 'srt') return void tokens.push({ kind: 'text', ...span });
    const whole = { text: document, at: (position: number) => position };
    for (const token of decodedTokens(whole, span, place)) tokens.push(token);
  };
  for (const { start, end } of lines.map(trimmed)) {
    const last = tokens.at(-1);
    if (last) tokens.push({ kind: 'wrap', start: last.end, end: start });
    let done = start;
    for (const match of document.slice(start, end).matchAll(MARKUP)) {
      addText({ start: done, end: start + match.index });
      done = start + match.index + match[0].length;
      const token: Token = { kind: 'aside', start: start + match.index, end: done };
      const name = match[2]?.toLowerCase();
      if (match[1]) pair(token, open.at(-1)?.[0] === name ? open.pop()?.[1] : undefined);
      else if (name && name !== 'br') checkNesting(open.push([name, token]));
      tokens.push(token);
    }
    addText({ start: done, end });
  }
  return { place, tokens };
}

/** A start tag is an aside until its end tag shows, since `<v Name>` seldom has one. */
function pair(token: Token, opener: Token | undefined): void {
  token.kind = 'close';
  token.opener = opener;
  if (opener) opener.kind = 'open';
}
