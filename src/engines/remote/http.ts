import type { EngineType } from '../engine-type.js';
import { stringAt } from '../reply.js';
import { readApiKey, readPairs, readUrl } from '../settings.js';
import { JsonClient } from './json-client.js';

export const http: EngineType = {
  concurrency: 16,
  translates: false,
  open(settings) {
    const pairs = readPairs(settings);
    const url = readUrl(settings, 'http://127.0.0.1:8000/run');
    const client = new JsonClient(url, readApiKey(settings));
    return {
      pairs,
      engine: {
        run: async (call, signal) => stringAt(await client.send('', call, signal), 'text'),
        close: () => client.close(),
      },
    };
  },
};
