import type { EngineDescription } from '../../engines/engine.js';
import { shellWord } from './installer.js';

export interface Greeting {
  url: string;
  key: string;
  /** Where the admin token is, never the token. */
  adminTokenPlace: string;
  /** The engines that a request would reach. */
  engines: EngineDescription[];
}

const TEXT = 'The house is red. The door is green.';

export function greeting({ url, key, adminTokenPlace, engines }: Greeting): string {
  const { caption, fields } = example(engines);
  const curl = [
    ...['curl', `${url}/v1/requests`],
    ...['-H', `Authorization: Bearer ${key}`, '-H', 'Content-Type: application/json'],
    ...['-d', JSON.stringify({ text: TEXT, ...fields })],
  ];
  return `
Fanfold is running. Ctrl-C stops it.

  Console      ${url}/#key=${key}
  Address      ${url}
  API docs     ${url}/docs
  API key      ${key}
  Admin token  ${adminTokenPlace}

${caption}

${curl.map(shellWord).join(' ')}
`;
}

function example(engines: EngineDescription[]): { caption: string; fields: object } {
  const toSpanish = { sourceLang: 'en', targetLang: 'es' };
  const spanish = engines.find(({ pairs }) =>
    pairs?.some(({ source, target }) => source === 'en' && target === 'es'),
  );
  if (spanish) {
    const fields = { ...toSpanish, engine: spanish.name };
    return { caption: 'Translate English to Spanish:', fields };
  }
  const pseudo = engines.find(({ type }) => type === 'pseudo');
  if (pseudo) {
    return {
      caption: 'Apertium is not running, so this only pseudo-localises, into en-XA:',
      fields: { sourceLang: 'en', targetLang: 'en-XA', engine: pseudo.name },
    };
  }
  const [other] = engines;
  if (other === undefined) {
    const caption = 'Once a process with ROLE=worker is up, translate English to Spanish:';
    return { caption, fields: toSpanish };
  }
  const { source = 'en', target = 'es' } = other.pairs?.[0] ?? {};
  return {
    caption: `Try the engine ${other.name}:`,
    fields: { sourceLang: source === '*' ? 'en' : source, targetLang: target, engine: other.name },
  };
}
