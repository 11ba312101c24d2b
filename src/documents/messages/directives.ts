import type { MessageSyntax } from '../layout.js';
import { DIRECTIVE, findShielded, PRINTF_PLACEHOLDER } from '../shield.js';

// printf fills `%s` and `%d` in order, and an engine may swap them. So they are numbered before
// the message is cut, and the numbers are taken out again if the order is still the same.

const DIRECTIVES = new RegExp(DIRECTIVE, 'g');
const COMMON_DIRECTIVE = new RegExp(`^(?:${PRINTF_PLACEHOLDER})$`, 'u');
const NUMBER = /^%(\d+)\$/;

/** `%%` and glibc's `%m` take no argument. */
const takesArgument = (directive: string): boolean => !/[%m]$/.test(directive);

/** Whether a text has directives, and no other use of `%`, as in "5% off" or the date "%B %d". */
export function isPrintf(text: string): boolean {
  if (!text.includes('%')) return false;
  const shielded = findShielded(text, 'message').map(({ start, end }) => text.slice(start, end));
  const directives = shielded.filter((found) => COMMON_DIRECTIVE.test(found)).length;
  const doubled = shielded.filter((found) => found === '%%').length;
  return directives > 0 && directives + 2 * doubled === text.split('%').length - 1;
}

function directivesOf(text: string): string[] {
  return (text.match(DIRECTIVES) ?? []).filter(takesArgument);
}

/** Whether the message has several directives, which are told apart only by their order. */
export function dependsOnOrder(text: string): boolean {
  const directives = directivesOf(text);
  const isNamed = (directive: string): boolean => /^%(?:\d+\$|[({<](?!PRI))/.test(directive);
  return directives.length > 1 && directives.length < 100 && !directives.some(isNamed);
}

export function numberDirectives(text: string): string {
  let count = 0;
  return text.replace(DIRECTIVES, (found) =>
    takesArgument(found) ? `%${++count}$${found.slice(1)}` : found,
  );
}

export function withoutNumber(directive: string): string {
  return directive.replace(NUMBER, '%');
}

/** Undoes `numberDirectives`, unless the order has changed and the numbers may stay. */
export function settleDirectives(text: string, mode: MessageSyntax['numbered']): string {
  if (!mode) return text;
  const found = directivesOf(text);
  const numberOf = (directive: string): number => Number(NUMBER.exec(directive)?.[1]);
  const sorted = found.toSorted((a, b) => numberOf(a) - numberOf(b));
  if (mode === 'movable' && sorted.some((directive, at) => directive !== found[at])) return text;
  let next = 0;
  return text.replace(DIRECTIVES, (directive) =>
    takesArgument(directive) ? withoutNumber(sorted[next++] ?? directive) : directive,
  );
}
