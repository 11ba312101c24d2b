import { ApiError, ConnectionError } from './client.js';

/** What a form calls each field of the API, such as `{ monthlyCharacterLimit: 'the quota' }`. */
export type FieldLabels = Record<string, string>;

/** An error as a sentence or two for the person at the screen. */
export function explain(error: unknown, labels: FieldLabels = {}): string {
  if (error instanceof ApiError) return withLabels(error.problem.detail, labels);
  if (error instanceof ConnectionError) return 'The connection to Fanfold failed.';
  if (error instanceof DOMException && error.name === 'TimeoutError') {
    return 'Fanfold does not answer.';
  }
  return error instanceof Error ? error.message : String(error);
}

/** The API names a field bare or in quotes. A bare word without a capital in it may be prose. */
function withLabels(detail: string, labels: FieldLabels): string {
  const known = new Map(Object.entries(labels));
  const plain = detail.replace(
    /"(\w+)"|\b([a-z]+[A-Z]\w*|\w+(?= must ))/g,
    (match, quoted?: string, bare?: string) => known.get(quoted ?? bare ?? '') ?? match,
  );
  return plain.charAt(0).toUpperCase() + plain.slice(1);
}
