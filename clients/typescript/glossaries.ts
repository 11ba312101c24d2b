import { type Abortable, contentOf, type Http } from './http.js';
import type { GlossaryEntries, GlossaryOptions, GlossarySummary, GlossaryView } from './types.js';

const PATH = '/v1/glossaries';
/** The server tells CSV from TSV by the content. */
const FILE_TYPE = 'text/plain';

export class Glossaries {
  readonly #http: Http;

  constructor(http: Http) {
    this.#http = http;
  }

  /** After a lost connection it is not sent again, since that could make two. */
  create(fields: GlossaryOptions & GlossaryEntries, options?: Abortable): Promise<GlossarySummary> {
    const content = contentOf(fields, FILE_TYPE);
    return this.#http.json({ method: 'POST', path: PATH, ...content, ...options });
  }

  list(options: Abortable = {}): Promise<GlossarySummary[]> {
    return this.#http.all(PATH, {}, options);
  }

  get(id: string, options?: Abortable): Promise<GlossaryView> {
    return this.#http.json({ method: 'GET', path: pathOf(id), ...options });
  }

  /** Replaces the entries. The fields that are left out stay. */
  replace(
    id: string,
    fields: Partial<GlossaryOptions> & GlossaryEntries,
    options?: Abortable,
  ): Promise<GlossarySummary> {
    const content = contentOf(fields, FILE_TYPE);
    return this.#http.json({ method: 'PUT', path: pathOf(id), ...content, ...options });
  }

  delete(id: string, options?: Abortable): Promise<void> {
    return this.#http.json({ method: 'DELETE', path: pathOf(id), ...options });
  }
}

function pathOf(id: string): string {
  return `${PATH}/${encodeURIComponent(id)}`;
}
