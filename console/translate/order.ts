import type { Format, RequestFields, RequestOptions } from '../shared/client.js';
import type { Choices } from './choices.js';
import type { Draft } from './draft.js';

/** One text or file to send, with its options. */
export interface Order {
  input: string | File;
  options: RequestOptions & { format: Format };
}

export function ordersOf({ fields, files }: Draft, choices: Choices): Order[] {
  const inputs =
    files.length > 0
      ? files.map(({ file, format = 'text' }) => ({ input: file, format }))
      : [{ input: fields.text, format: fields.format }];
  return inputs.map(({ input, format }) => ({
    input,
    options: {
      format,
      engine: choices.engine.value,
      sourceLang: choices.sourceLang.value || undefined,
      targetLang: choices.targetLang.value || undefined,
      glossaryId: choices.glossaryId.value || undefined,
      instruction: (choices.takesInstruction && fields.instruction.trim()) || undefined,
      tag: fields.tag.trim() || undefined,
      newlines: format === 'text' && fields.joinLines ? 'join' : undefined,
      deadlineMs: Number(fields.deadlineMs),
      fallback: 'source',
    },
  }));
}

/** Whether two orders would give the same result. The deadline does not change that. */
export function isSameWork(a: Order, b: Order): boolean {
  const optionsOf = ({ options }: Order): string => JSON.stringify({ ...options, deadlineMs: 0 });
  return a.input === b.input && optionsOf(a) === optionsOf(b);
}

/** Reads a file first, since `fetch` would report an unreadable one as a lost connection. */
export async function fieldsOf({ input, options }: Order): Promise<RequestFields> {
  if (typeof input === 'string') return { ...options, text: input };
  const bytes = await input.arrayBuffer().catch(() => {
    throw new Error(
      `“${input.name}” has been changed or moved since you chose it, or is a folder. Choose the file again.`,
    );
  });
  return { ...options, file: new Uint8Array(bytes) };
}
