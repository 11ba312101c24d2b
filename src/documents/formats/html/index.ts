import { type DocumentFormat, escapingWith } from '../format.js';

const MARKUP = {
  html: /[&<>]/g,
  // All but the first five matter where the tag is inside Markdown.
  attribute: /[&<>"'|`]|^[-+*=#~_:]|(?<=^\d+)[.)](?= |$)/g,
  'bare-attribute': /[&<>"'|`=\s]/g,
};
const NAMED: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const CHARSET =
  /<(?:meta\s[^<>]{0,200}?charset|\?xml\s[^<>]{0,50}?encoding)\s*=\s*["']?([\w:.-]+)/i;

export const html = {
  name: 'html',
  mediaType: 'text/html',
  extensions: ['.html', '.htm', '.xhtml'],
  loadReader: async () => (await import('./reader.js')).htmlPassages,
  write: escapingWith(escapeHtml),
  declaredCharset(head) {
    const label = CHARSET.exec(head.replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1];
    // Whether a page is Unicode shows in its bytes, whatever it says.
    return /^utf/i.test(label ?? '') ? undefined : label;
  },
  hasLongPreamble: true,
} as const satisfies DocumentFormat;

export function escapeHtml(text: string, context = 'html'): string {
  return text.replace(MARKUP[context as keyof typeof MARKUP], toReference);
}

export function toReference(character: string): string {
  return NAMED[character] ?? `&#${character.charCodeAt(0)};`;
}
