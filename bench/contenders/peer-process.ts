// A peer's HTTP endpoint or worker. PEER is `bullmq` or `plain`; ROLE, `api` or `worker`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** Resolves to each segment's result. */
export type Submit = (request: { segments: string[]; params: object }) => Promise<string[]>;

const SLOTS = 100;

const peer = await import(`./${process.env.PEER}.js`);
// tsx turns these on, and they make every stack trace slower.
process.setSourceMapsEnabled(false);

if (process.env.ROLE === 'worker') {
  await peer.startWorker(process.env.STORE_URL, SLOTS);
  console.log('ready to work');
} else {
  const submit = await peer.startApi(process.env.STORE_URL);
  const server = createServer({ keepAliveTimeout: 75_000 }, async (request, response) => {
    const results = await submit(await json(request));
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ segments: results.map((result: string) => ({ result })) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  console.log(`ready http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
