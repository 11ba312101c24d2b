import { EngineResult, IndexedText, BatchResult } from './engine.js';

/** Translators drop or misread the white space around a text, so it is kept from them. */
export async function keepingEdges(
  text: string,
  translate: (core: string) => Promise<EngineResult>,
): Promise<EngineResult> {
  if (text.trim() === '') return { text };
  const result = await translate(text.trim());
  return { ...result, text: withEdgesOf(text, result.text) };
}

/** The same for a batch. `translate` gets no blank segment. */
export async function keepingEachEdge(
  segments: IndexedText[],
  translate: (cores: IndexedText[]) => Promise<BatchResult>,
): Promise<BatchResult> {
  const sources = new Map(segments.map(({ index, text }) => [index, text]));
  const blank = segments.filter(({ text }) => text.trim() === '');
  const cores = segments.map(({ index, text }) => ({ index, text: text.trim() }));
  if (blank.length === segments.length) return { segments };
  const result = await translate(cores.filter(({ text }) => text !== ''));
  const restored = result.segments.map(({ index, text }) => ({
    index,
    text: withEdgesOf(sources.get(index) ?? '', text),
  }));
  return { ...result, segments: [...restored, ...blank] };
}

function withEdgesOf(source: string, core: string): string {
  const start = source.length - source.trimStart().length;
  return source.slice(0, start) + core + source.slice(source.trimEnd().length);
}
