import { DeepLClient } from 'deepl-node';
import supertest from 'supertest';

/** The official client. Without `serverUrl` it would call DeepL itself. */
export function deeplOf({ url, key }, options = {}) {
  if (!url.startsWith('http://127.0.0.1:')) throw new Error(`Not on loopback: ${url}`);
  return new DeepLClient(key, { maxRetries: 0, minTimeout: 50_000, ...options, serverUrl: url });
}

export function postDeepl({ url, key }, body) {
  return supertest(url)
    .post('/v2/translate')
    .set('Authorization', `DeepL-Auth-Key ${key}`)
    .send(body);
}

export function postLibre({ url, key }, path, body) {
  return supertest(url)
    .post(path)
    .send({ ...body, api_key: key });
}
