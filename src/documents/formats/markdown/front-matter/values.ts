import { type AST, parseTOML } from 'toml-eslint-parser';
import { isMap, isScalar, isSeq, parseDocument } from 'yaml';
import { DocumentError } from '../../../document.js';
import type { Span } from '../../../passage.js';
import type { ValueStyle } from './write.js';

/** A string in front matter. Its span is without quotes. */
export interface Value extends Span {
  /** Its key, after those of the maps around it: `hero.tagline`. Lists add nothing. */
  path: string;
  style: ValueStyle;
  /** Whether a line end in it reads as a space. */
  folds: boolean;
}

export function yamlValues(text: string): Value[] {
  // The check for repeated keys takes quadratic time.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false });
  if (errors[0]) throw unreadable('YAML', errors[0]);
  const values: Value[] = [];
  const visit = (node: unknown, path: string, inFlow: boolean): void => {
    if (isSeq(node)) for (const item of node.items) visit(item, path, node.flow === true);
    else if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (isScalar(key)) visit(value, join(path, [String(key.value)]), node.flow === true);
      }
    } else if (isScalar(node) && typeof node.value === 'string' && node.range) {
      const [start, end] = node.range;
      const { type } = node;
      if (type === 'PLAIN') {
        values.push({ path, start, end, style: inFlow ? 'flow' : 'plain', folds: true });
      } else if (type === 'QUOTE_DOUBLE' || type === 'QUOTE_SINGLE') {
        const style = type === 'QUOTE_DOUBLE' ? 'double' : 'single';
        values.push({ path, start: start + 1, end: end - 1, style, folds: true });
      } else {
        const body = start + text.slice(start, end).search(/[\n\r]|$/);
        values.push({ path, start: body, end, style: 'block', folds: type === 'BLOCK_FOLDED' });
      }
    }
  };
  visit(contents, '', false);
  return values;
}

export function tomlValues(text: string): Value[] {
  const values: Value[] = [];
  const visit = (node: AST.TOMLNode, path: string): void => {
    if (node.type === 'TOMLKeyValue') visit(node.value, join(path, keysOf(node.key)));
    else if (node.type === 'TOMLArray') for (const item of node.elements) visit(item, path);
    else if ('body' in node) {
      const inner = node.type === 'TOMLTable' ? keysOf(node.key).join('.') : path;
      for (const item of node.body) visit(item, inner);
    } else if (node.type === 'TOMLValue' && node.kind === 'string') {
      const quotes = node.multiline ? 3 : 1;
      const [start, end] = [node.range[0] + quotes, node.range[1] - quotes];
      const style = node.style === 'basic' ? 'double' : 'literal';
      values.push({ path, start, end, style, folds: false });
    }
  };
  try {
    visit(parseTOML(text), '');
  } catch (error) {
    throw unreadable('TOML', error as Error);
  }
  return values;
}

function keysOf({ keys }: AST.TOMLKey): string[] {
  return keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
}

function join(path: string, keys: string[]): string {
  return (path ? [path, ...keys] : keys).join('.');
}

function unreadable(language: string, { message }: Error): DocumentError {
  const cause = message.split('\n', 1).join('').replace(/[:.]$/, '');
  return new DocumentError(
    'unreadable_document',
    `The front matter is not valid ${language}: ${cause}. Correct it, or leave out frontMatter.`,
  );
}
