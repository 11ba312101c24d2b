import { unreadable } from '../../../document.js';
import { pluralRules } from '../../../syntax/messages/plurals.js';
import { baseLanguage } from '../../../scripts.js';
import { type TreeNode, valueAt } from './tree.js';

export const LOCALE = /^[a-z]{2,3}(?:[-_][A-Za-z\d]{2,4}){0,2}$/;

/** Not `app` or `faq`, which only have the form of one. */
export function isLanguage(key: string): boolean {
  return LOCALE.test(key) && Boolean(pluralRules(baseLanguage(key)));
}

/** Refuses to add to a file whose finished translations are in another language than the target. */
export function checkSameLanguage(own: string, target: string | null | undefined): void {
  const tag = own.replace(/[.@].*/, '');
  if (!target || !LOCALE.test(tag.toLowerCase()) || writtenAs(tag) === writtenAs(target)) return;
  throw unreadable(
    `The file has translations into ${own}, not ${target}, and the two would be mixed. ` +
      'Send the template, or a copy without translations.',
  );
}

function writtenAs(tag: string): string {
  const language = baseLanguage(tag).replace(/^no$/, 'nb');
  if (language === 'zh') return /hant|tw|hk|mo/i.test(tag) ? 'zh-Hant' : language;
  return new Intl.Locale(language).language;
}

/** Refuses a file that holds several languages, all of which would be overwritten with one. */
export function checkOneLanguage(root: TreeNode, source: string | null | undefined): void {
  if (root.kind !== 'map') return;
  if (valueAt(root, 'sourceLanguage') && valueAt(root, 'strings')?.kind === 'map') {
    throw unreadable(
      "The file is Xcode's string catalogue (.xcstrings). Send it with the format xcstrings.",
    );
  }
  const values = root.entries.map(({ value }) => value);
  const isByString = values.length > 1 && values.every((value) => languagesOf(value, source));
  const isByLanguage = values.every(({ kind }) => kind === 'map');
  const languages = isByLanguage && languagesOf(isByString ? values[0] : root, source);
  if (!languages) return;
  throw unreadable(
    `The file holds several languages (${languages.slice(0, 5).join(', ')}). ` +
      'Send a file with only the source language.',
  );
}

/** The keys of a map, if they are the source language and others. */
function languagesOf(node: TreeNode | undefined, source?: string | null): string[] | undefined {
  const keys = node?.kind === 'map' ? node.entries.map(({ key }) => key) : [];
  const hasSource = keys.some((key) => baseLanguage(key) === baseLanguage(source ?? 'en'));
  return keys.length > 1 && hasSource && keys.every(isLanguage) ? keys : undefined;
}
