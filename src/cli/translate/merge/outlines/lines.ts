import { headerEdits, headerValue, newHeader } from '../../../../documents/formats/po/header.js';
import { parsePo, type PoEntry } from '../../../../documents/formats/po/parse.js';
import { hasFinished } from '../../../../documents/formats/po/reader.js';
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
  adaptSource(source, output, targetLang) {
    const entries = parsePo(output);
    const [own, theirs] = [parsePo(source).find(isHeader), entries.find(isHeader)];
    if (!theirs) return source;
    let text = output;
    // A rule is followed only beside the target's language, which old files do not name.
    if (hasPlurals(entries, formsOf(theirs)))
      text = withFields(output, theirs, { Language: targetLang });
    else if (own && formsOf(own) && !formsOf(theirs))
      text = withFields(output, theirs, ruleOf(own));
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
  /** gettext cannot use plurals unless the header gives their number of forms. */
  withDeclarations(output, source) {
    const entries = parsePo(output);
    const [own, theirs] = [parsePo(source).find(isHeader), entries.find(isHeader)];
    const lacksRule = !hasPlurals(entries, formsOf(theirs)) && hasPlurals(entries, formsOf(own));
    const rule = headerValue(own?.targets[0], 'Plural-Forms');
    return lacksRule ? withFields(output, theirs, { 'Plural-Forms': rule }) : output;
  },
  forUtf8: (output) => output.replace(/^("Content-Type:[^"\n]*charset=)[\w-]+/im, '$1UTF-8'),
};

/** Java ignores a backslash at the end of a file, but it would join a new line to the last value. */
function withoutLastBackslash(document: string): string {
  const last = parseProperties(document).at(-1);
  const dangles = last?.end === document.length && isContinued(document);
  return dangles ? document.slice(0, -1) : document;
}

/** The number of plural forms that a header gives, or 0. */
function formsOf(header: PoEntry | undefined): number {
  const rule = headerValue(header?.targets[0], 'Plural-Forms');
  return Number(/nplurals ?= ?(\d+)/.exec(rule)?.[1] ?? 0);
}

/** Whether there are translated plurals with this number of forms. */
function hasPlurals(entries: PoEntry[], forms: number): boolean {
  return entries.some(
    (entry) => entry.plural && entry.targets.length === forms && hasFinished(entry),
  );
}

/** The language comes too, since it tells whether the rule is the target's. */
function ruleOf({ targets }: PoEntry): Record<string, string> {
  return Object.fromEntries(
    ['Language', 'Plural-Forms'].map((name) => [name, headerValue(targets[0], name)]),
  );
}

function withFields(
  document: string,
  header: PoEntry | undefined,
  values: Record<string, string>,
): string {
  const [field, lineEnd] = [header?.targets[0], lineEndOf(document)];
  return applied(
    document,
    field ? headerEdits(field, values, lineEnd) : [newHeader(values, lineEnd)],
  );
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
