import { invalidReply } from './failures.js';

/** The value at `path` in a reply of unknown shape, or undefined. */
export function valueAt(reply: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((value, key) => (value as Record<string, unknown> | null)?.[key], reply);
}

export function stringAt(reply: unknown, ...path: (string | number)[]): string {
  const value = valueAt(reply, ...path);
  if (typeof value === 'string') return value;
  throw invalidReply(`The engine's reply has no string in "${path.join('.')}".`);
}
