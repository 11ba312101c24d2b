const MARKUP = {
  html: /[&<>]/g,
  // All but the first five matter where the tag is inside Markdown.
  attribute: /[&<>"'|`]|^[-+*=#~_:]|(?<=^\d+)[.)](?= |$)/g,
  'bare-attribute': /[&<>"'|`=\s]/g,
};
const NAMED: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

export function escapeHtml(text: string, context = 'html'): string {
  return text.replace(MARKUP[context as keyof typeof MARKUP], toReference);
}

export function toReference(character: string): string {
  return NAMED[character] ?? `&#${character.charCodeAt(0)};`;
}
