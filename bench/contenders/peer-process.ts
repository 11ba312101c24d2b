// A peer's HTTP endpoint or worker. PEER is `bullmq` or `graphile`; ROLE, `api` or `worker`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

interface PeerRequest {
  segments: string[];
  params: { ms: number };
  /** For BullMQ: skip a segment that could not end in this time. */
  deadlineMs?: number;
  /** For BullMQ: refuse the request if more segments than this are waiting. */
  maxWaiting?: number;
}

/** Resolves to each segment's result, which is null if it was skipped. */
export type Submit = (request: PeerRequest) => Promise<(string | null)[] | 'refused'>;

const peer = await import(`./${process.env.PEER}.js`);
// tsx turns these on, and they make every stack trace slower.
process.setSourceMapsEnabled(false);

if (process.env.ROLE === 'worker') {
  await peer.startWorker(process.env.STORE_URL, Number(process.env.SLOTS));
  console.log('ready to work');
} else {
  const submit: Submit = await peer.startApi(process.env.STORE_URL);
  const server = createServer({ keepAliveTimeout: 75_000 }, async (request, response) => {
    const results = await submit((await json(request)) as PeerRequest);
    response.setHeader('Content-Type', 'application/json');
    if (results === 'refused') return response.writeHead(503).end('{"code":"overloaded"}');
    const segments = results.map((result) => ({ result }));
    return response.end(JSON.stringify({ partial: results.includes(null), segments }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  console.log(`ready http://127.0.0.1:${(server.address() as AddressInfo).port}`);
}
