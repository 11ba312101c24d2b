import type { MessageSyntax } from '../layout.js';
import { PRINTF_PLACEHOLDER } from '../shield.js';

const SYNTAX = /[{}|]|\$(?=[A-Za-z_])|@(?=(?:\.\w{1,20})?:)/g;
const PRINTF = new RegExp(PRINTF_PLACEHOLDER, 'gu');
const UNPRINTABLE = /[\x7f-\x9f\ufeff\ufffe\uffff]/g;

/**
 * Keeps a result from becoming a placeholder, a tag or a branch of its message. Libraries do not
 * agree on escapes, so a character that could be syntax becomes a look-alike. The source's own are
 * behind marks, and do not pass through here.
 */
export function escapeInMessage(result: string, syntax: MessageSyntax): string {
  let text = result
    .toWellFormed()
    .replace(UNPRINTABLE, ' ')
    .replace(SYNTAX, fullWidth)
    .replace(/<(?=[A-Za-z/!]|\d+\/?>|$)/g, '‹');
  if (syntax.inPlural) text = text.replaceAll('#', fullWidth);
  if (syntax.percent === 'printf') text = text.replaceAll('%', '%%');
  else text = text.replace(PRINTF, (found) => fullWidth(found) + found.slice(1));
  if (syntax.percent === 'qt') text = text.replace(/%(?=L?[\dn])/g, fullWidth);
  if (syntax.apostrophes === 'doubled') return text.replaceAll("'", "''");
  // In ICU, an apostrophe next to an argument or a tag would quote it, as in the French l'{name}.
  return syntax.apostrophes === 'quoting' ? text.replace(/^'|'$|'(?=[<>])/g, '’') : text;
}

function fullWidth(ascii: string): string {
  return String.fromCharCode(ascii.charCodeAt(0) + 0xfee0);
}
