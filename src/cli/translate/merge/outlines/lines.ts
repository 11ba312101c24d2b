import { headerEdits, headerValue } from '../../../../documents/formats/po/header.js';
import { type Field, parsePo, type PoEntry } from '../../../../documents/formats/po/parse.js';
import { isContinued, parseProperties } from '../../../../documents/formats/properties/parse.js';
import { inAscii } from '../../../../documents/formats/properties/values.js';
import { parseStrings } from '../../../../documents/formats/strings/parse.js';
import { lineEndOf } from '../../../../documents/formats/shared/catalogue/edits.js';
import type { Span } from '../../../../documents/passage.js';
import { applied } from '../patch.js';
import type { Outliner } from './outline.js';

// The catalogues that are lists of lines: Java's, Apple's and gettext's.

const OBSOLETE_ENTRY =
  /^(?:#~\|.*\r?\n){0,100}#~ ?msg(?:ctxt|id) (?:.*\r?\n#~(?! ?msgstr))*.*(?:\r?\n#~ ?(?:msgstr|").*)+/gm;

export const properties: Outliner = {
  read: (document) => ({
    entries: parseProperties(document).map(({ start, end, key, keyEnd, text }) => ({
      start,
      end,
      key,
      // With its separator, which an empty one may lack.
      value: { start: keyEnd, end },
      isEmpty: text === '',
    })),
  }),
  adaptSource: withoutLastBackslash,
  adaptOutput: withoutLastBackslash,
  forUtf8: inAscii,
};

export const strings: Outliner = {
  read: (document) => ({
    entries: parseStrings(document).map(({ start, end, key, value }) => ({
      start,
      end,
      key: key.text,
      value: { start: key.end, end },
      isEmpty: value?.text === '',
    })),
  }),
};

export const po: Outliner = {
  read: (document) => ({
    entries: parsePo(document)
      .filter((entry) => !isHeader(entry))
      .map((entry) => {
        const { comments, id, plural, targets } = entry;
        const { start, end } = spanOf(entry);
        return {
          start,
          end,
          key: keyOf(entry),
          value: { start: (plural ?? targets[0] ?? id).keywordStart, end },
          parts: targets.map(({ start, end, text }, at) => ({
            start,
            end,
            key: `${at}`,
            isEmpty: text === '',
          })),
          isEmpty: targets.every(({ text }) => text === ''),
          isDraft: comments.some(({ text }) => /^#,.*\bfuzzy\b/.test(text)),
          source: plural?.text ?? '',
        };
      }),
  }),
  /** The output keeps its header, and new plurals must have the forms that it gives. */
  adaptSource(source, output) {
    const [own, theirs] = [source, output].map((text) => parsePo(text).find(isHeader));
    if (!theirs) return source;
    const text = own && hasRule(own) && !hasRule(theirs) ? withRuleOf(own, output, theirs) : output;
    const { start, end } = spanOf(parsePo(text).find(isHeader) as PoEntry);
    const header = text.slice(start, end);
    if (!own) return `${header}\n\n${source}`;
    return source.slice(0, spanOf(own).start) + header + source.slice(spanOf(own).end);
  },
  /** As `msgmerge` does, this revives an obsolete entry that is needed again. A second one would be an error. */
  adaptOutput(output, source) {
    const [wanted, known] = [source, output].map((text) => new Set(parsePo(text).map(keyOf)));
    return output.replace(OBSOLETE_ENTRY, (obsolete) => {
      const revived = obsolete.replace(/^#~\|/gm, '#|').replace(/^#~ ?/gm, '');
      const key = keyOf(parsePo(revived)[0] as PoEntry);
      return wanted?.has(key) && !known?.has(key) ? revived : obsolete;
    });
  },
  forUtf8: (output) => output.replace(/^("Content-Type:[^"\n]*charset=)[\w-]+/im, '$1UTF-8'),
};

/** Java ignores a backslash at the end of a file, but it would join a new line to the last value. */
function withoutLastBackslash(document: string): string {
  const last = parseProperties(document).at(-1);
  const dangles = last?.end === document.length && isContinued(document);
  return dangles ? document.slice(0, -1) : document;
}

function hasRule({ targets }: PoEntry): boolean {
  return /nplurals ?= ?\d/.test(headerValue(targets[0], 'Plural-Forms'));
}

/** The language comes too, since it tells whether the rule is the target's. */
function withRuleOf(model: PoEntry, document: string, header: PoEntry): string {
  const values = Object.fromEntries(
    ['Language', 'Plural-Forms'].map((name) => [name, headerValue(model.targets[0], name)]),
  );
  return applied(document, headerEdits(header.targets[0] as Field, values, lineEndOf(document)));
}

function keyOf({ context, id }: PoEntry): string {
  return JSON.stringify([context?.text, id.text]);
}

function isHeader({ id, context }: PoEntry): boolean {
  return id.text === '' && !context;
}

function spanOf({ comments, context, id, targets }: PoEntry): Span {
  return {
    start: comments[0]?.start ?? (context ?? id).keywordStart,
    end: targets.at(-1)?.end ?? 0,
  };
}
