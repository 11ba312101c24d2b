import type { XmlElement } from '../../syntax/xml/nodes.js';
import { textOf } from '../../syntax/xml/tree.js';

/** The states of a target in XLIFF 1 that ask for a translation. */
export const UNTRANSLATED = ['new', 'needs-translation'];

/** Some tools prepare a target with an empty `<mrk>` for each sentence. A placeholder is content. */
export function isEmpty(
  xml: string,
  element: XmlElement | undefined,
  wrappers = ['mrk', 'g'],
): boolean {
  return (element?.children ?? []).every((child) =>
    child.kind === 'element'
      ? wrappers.includes(child.local) && isEmpty(xml, child, wrappers)
      : textOf(xml, child).trim() === '',
  );
}
