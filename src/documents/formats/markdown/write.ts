import type { Piece } from '../format.js';
import { escapeHtml, toReference } from '../html/escape.js';
import { FRONT_MATTER } from './front-matter/write.js';

interface Surroundings {
  before: string;
  after: string;
  /** Nothing but quote and list markers comes before it on its line. */
  startsLine: boolean;
}

const INLINE = new RegExp(
  [
    /[\\`*[\]<|~]/,
    /(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/u,
    /&(?=#?\w*(?:;|$))/,
    // The closing marks of a heading, its id, mathematics, and the start of a bare link.
    /(?<=^|\s)#(?=#*\s*$)|\{(?=#)|\$(?![\s\d])|:(?=\/\/)|(?<=www)\./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

/**
 * What a site's templates and plugins would act on. It is written as character references, since
 * Liquid, Vue and Python-Markdown do not take a backslash for an escape there.
 */
const SITE_SYNTAX = [
  /<|\{(?=[{%#:!]|\s*[.#]|[-+=~>]{2}|[^{}]{0,40}=|$)/,
  /=(?==\S)|(?<=\S)=(?==)|%(?=%)|\^(?=\^|[\w+=.,-]{1,30}\^|$)|(?<![\w+])\+(?=\+\w)/,
  /^(?:!(?=!!)|\?(?=\?\?)|\/(?=\/\/))/,
]
  .map(({ source }) => source)
  .join('|');

/** In each, the first group becomes a character reference, and any other match gets a backslash. */
const ESCAPED = {
  commonmark: INLINE,
  site: new RegExp(`(${SITE_SYNTAX})|${INLINE.source}`, 'gu'),
  mdx: new RegExp(`[{}]|${INLINE.source}`, 'gu'),
};

export type Dialect = keyof typeof ESCAPED;

export function writeMarkdown(pieces: Piece[], dialect: Dialect): string {
  let startsLine = true;
  return pieces
    .map(({ kind, text, context }, at) => {
      if (kind === 'result' && context === 'markdown') {
        const [before = '', after = ''] = [pieces[at - 1]?.text, pieces[at + 1]?.text];
        text = escapeMarkdown(text, { before, after, startsLine }, dialect);
        // A paragraph that starts with one of these words is JavaScript.
        if (dialect === 'mdx' && startsLine && pieces[at - 1]?.kind !== 'wrap') {
          text = text.replace(/^(?:i(?=mport)|e(?=xport))(?=.{5}(?: |$))/, toReference);
        }
      } else if (kind === 'result' && context !== FRONT_MATTER) {
        text = escapeHtml(text, context);
        if (dialect === 'site') text = text.replace(/\{(?=[{%#]|$)/g, toReference);
      } else if (kind === 'wrap' && dialect !== 'commonmark' && isBesideTag(pieces, at, dialect))
        text = ' ';
      startsLine =
        isOnlyMarkers(text, startsLine) || (dialect !== 'commonmark' && opensDefinition(text));
      return text;
    })
    .join('');
}

/** A line end there could leave a tag alone on its line, where it would be a block. */
function isBesideTag(pieces: Piece[], at: number, dialect: Dialect): boolean {
  const neighbour = (step: number): string => {
    let next = at + step;
    while (pieces[next]?.text === '') next += step;
    return pieces[next]?.kind === 'raw' ? (pieces[next]?.text ?? '') : '';
  };
  if (pieces[at]?.context !== 'markdown') return false;
  if (dialect === 'mdx') return neighbour(-1).endsWith('}') || /^[{<]/.test(neighbour(1));
  return (
    /[>%]\}\}?$/.test(neighbour(-1).slice(-3)) || /^(?:\{%|\{\{[<%]|<\/?[A-Z])/.test(neighbour(1))
  );
}

function opensDefinition(text: string): boolean {
  return /(?:^|[\n\r])[ \t>]*(?:\[\^[^\s\]]+\])?:[ \t]+$/.test(text.slice(-100));
}

/** Whether the line holds nothing but quote and list markers once `text` is added to it. */
function isOnlyMarkers(text: string, wasOnlyMarkers: boolean): boolean {
  for (let at = text.length - 1; at >= 0; at--) {
    if (/[\n\r]/.test(text.charAt(at))) return true;
    if (!/[\s>\-+*\d.)]/.test(text.charAt(at))) return false;
  }
  return wasOnlyMarkers;
}

/** Escapes what could be markup here, and no more, so that the result stays readable. */
function escapeMarkdown(
  text: string,
  { before, after, startsLine }: Surroundings,
  dialect: Dialect,
): string {
  // Two code spans that touch would read as one.
  if (text === '') return before.endsWith('`') && after.startsWith('`') ? ' ' : '';
  let escaped = text.replace(ESCAPED[dialect], (found, site: unknown) =>
    typeof site === 'string' ? toReference(found) : `\\${found}`,
  );
  if (startsLine)
    escaped = escaped.replace(/^(\s*)([-+=#>:])|^(\s*\d+)([.)])(?=\s|$)/, '$1$3\\$2$4');
  if (before.endsWith(']')) escaped = escaped.replace(/^[(:]/, '\\$&');
  if (after.startsWith('[')) escaped = escaped.replace(/!$/, '\\!');
  // A table's parser takes even an escaped backslash for the escape of the bar after it.
  return after.startsWith('|') ? escaped.replace(/\\\\$/, '&#92;') : escaped;
}
