import { Client } from '../support/client.js';
import { until } from '../support/until.js';
import { now } from './clock.js';
import { GIVE_UP_MS } from './settings.js';

/** Makes the callers' HTTP calls, and writes each down as the caller saw it. */
export class Wire {
  exchanges = [];

  constructor(cluster) {
    this.cluster = cluster;
  }

  /** `side` picks the node, unless only one is up. */
  async call(side, key, path, { method = 'get', about, body, headers = {}, hangUpMs }) {
    const { name, url } = await until(() => {
      const nodes = this.cluster.apiNodes;
      return nodes[side % nodes.length];
    }, 120_000);
    const exchange = { ...about, node: name, from: now() };
    let reply;
    try {
      reply = await new Client(url, key)
        .call(method, path, body)
        .set(headers)
        .timeout(hangUpMs ?? GIVE_UP_MS);
      Object.assign(exchange, digest(reply));
    } catch (error) {
      Object.assign(exchange, { status: null, code: silenceOf(error, hangUpMs) });
    }
    exchange.to = now();
    this.exchanges.push(exchange);
    return { exchange, body: reply?.body };
  }
}

function digest({ status, body }) {
  const { id, code, record, requestId: maybeId, usage, segments } = body;
  const view = segments && {
    id,
    status: body.status,
    usage,
    segments: segments.map(({ status, result }) => ({ status, result })),
  };
  return { status, code, view, record, maybeId };
}

function silenceOf({ timeout, code }, hangUpMs) {
  if (timeout) return hangUpMs === undefined ? 'hung' : 'hung_up';
  return code === 'ECONNREFUSED' ? 'not_connected' : 'broken';
}
