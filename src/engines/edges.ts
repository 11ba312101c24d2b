/** Translators drop or misread the white space around a text, so it is kept from them. */
export async function keepingEdges(
  text: string,
  translate: (core: string) => Promise<string>,
): Promise<string> {
  const core = text.trim();
  if (core === '') return text;
  const start = text.length - text.trimStart().length;
  return text.slice(0, start) + (await translate(core)) + text.slice(start + core.length);
}
