import { parseDocument } from 'yaml';
import type { Passage, Token } from '../../../passage.js';
import { linesOf, trimmed } from '../../lines.js';
import { tomlValues, type Value, yamlValues } from './values.js';
import { contextOf } from './write.js';

const YAML =
  /^(---[ \t]*(?=\s+(?:#|[^\n\r:]{1,80}:\s))[\n\r][^]*?[\n\r])(?:---|\.\.\.)(?=[ \t]*(?:[\n\r]|$))/d;
const TOML = /^\+\+\+[ \t]*([\n\r][^]*?[\n\r])\+\+\+(?=[ \t]*(?:[\n\r]|$))/d;
/** Hugo's third kind, which is read as YAML. */
const JSON_OBJECT = /^(\{[ \t]*[\n\r]\s*"[^"\n\r]{1,80}"\s*:[^]*?[\n\r]\})(?=[ \t]*(?:[\n\r]|$))/d;
const ESCAPES: Partial<Record<Value['style'], RegExp>> = {
  double: /\\(?:x\w{2}|u[dD][89abAB]\w{2}\\u\w{4}|u\w{4}|U\w{8}|.|$)/g,
  single: /''/g,
};

export interface FrontMatter {
  /** Where the page starts, after any byte order mark and front matter. */
  end: number;
  passages: Passage[];
}

/** Finds a page's front matter, and the prose under the given keys. */
export function readFrontMatter(document: string, keys: string[] = []): FrontMatter {
  const bom = document.startsWith('\ufeff') ? 1 : 0;
  const text = document.slice(bom);
  const found = YAML.exec(text) ?? TOML.exec(text) ?? JSON_OBJECT.exec(text);
  const end = bom + (found?.[0].length ?? 0);
  if (!found?.[1] || keys.length === 0) return { end, passages: [] };
  const offset = bom + (found.indices?.[1]?.[0] ?? 0);
  const wanted = new Set(keys);
  const passages = (text.startsWith('+') ? tomlValues(found[1]) : yamlValues(found[1]))
    .filter(({ path }) => wanted.has(path))
    .map((value) => ({ ...value, start: offset + value.start, end: offset + value.end }))
    .flatMap((value) => valuePassages(document, value));
  return { end, passages };
}

function valuePassages(document: string, { start, end, style, folds }: Value): Passage[] {
  const context = contextOf(style);
  const passages: Passage[] = [];
  let tokens: Token[] | undefined;
  for (const line of linesOf(document.slice(0, end), start)) {
    const span = trimmed(line);
    const last = folds ? tokens?.at(-1) : undefined;
    if (span.start === span.end) tokens = undefined;
    else {
      // After a backslash, a line end is no space.
      if (tokens && last?.kind === 'text') {
        tokens.push({ kind: 'wrap', start: last.end, end: span.start });
      } else passages.push({ context, tokens: (tokens = []) });
      addText(tokens, document.slice(span.start, span.end), span.start, ESCAPES[style]);
    }
  }
  if (style !== 'plain' && style !== 'flow') return passages;
  // A result may need quotes round the whole value.
  const edge = (at: number, opens: boolean): Passage => {
    const delimiter = { role: 'value', opens, pair: start } as const;
    return { context, tokens: [{ kind: 'invisible', start: at, end: at, delimiter }] };
  };
  return [edge(start, true), ...passages, edge(end, false)];
}

function addText(tokens: Token[], text: string, offset: number, escapes?: RegExp): void {
  let done = offset;
  for (const { 0: written, index } of escapes ? text.matchAll(escapes) : []) {
    const start = offset + index;
    if (start > done) tokens.push({ kind: 'text', start: done, end: start });
    done = start + written.length;
    const value = written === "''" ? "'" : unescape(written);
    const isText = /^\P{Cc}+$/u.test(value);
    tokens.push({
      start,
      end: done,
      ...(isText ? { kind: 'text', value } : { kind: 'invisible' }),
    });
  }
  const end = offset + text.length;
  if (end > done) tokens.push({ kind: 'text', start: done, end });
}

/** TOML's escapes are among YAML's. */
function unescape(written: string): string {
  const { contents, errors } = parseDocument(`"${written}"`);
  return errors.length > 0 ? '' : String(contents?.toJSON());
}
