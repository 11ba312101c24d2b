// A peer's minimal HTTP endpoint, or its worker: `node peer-process.js bullmq|plain api|worker`.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const SLOTS = 100;

const [kind, role] = process.argv.slice(2);
const peer = await import(`./${kind}.js`);

if (role === 'worker') {
  await peer.startWorker(process.env.STORE_URL, SLOTS);
  console.log('ready to work');
} else {
  const submit = await peer.startApi(process.env.STORE_URL);
  const server = createServer({ keepAliveTimeout: 75_000 }, async (request, response) => {
    const results = await submit(await json(request));
    response.setHeader('Content-Type', 'application/json');
    response.end(JSON.stringify({ segments: results.map((result) => ({ result })) }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  console.log(`ready http://127.0.0.1:${server.address().port}`);
}
