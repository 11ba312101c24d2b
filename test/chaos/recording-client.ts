import { Client } from '../support/client.js';
import { until } from '../support/until.js';
import { now } from './clock.js';
import { GIVE_UP_MS } from './settings.js';

/** Makes the callers' HTTP calls, and records each as the caller saw it. */
export class RecordingClient {
  exchanges = [];

  constructor(readonly cluster) {}

  /** `nodeIndex` wraps around the API nodes that are up. */
  async call(nodeIndex, key, path, { method = 'get', about, body, headers = {}, hangUpMs }) {
    const { name, url } = await until(() => {
      const nodes = this.cluster.apiNodes;
      return nodes[nodeIndex % nodes.length];
    }, 120_000);
    const exchange = { ...about, node: name, from: now() };
    let reply;
    try {
      reply = await new Client(url, key)
        .call(method, path, body)
        .set(headers)
        .timeout(hangUpMs ?? GIVE_UP_MS);
      Object.assign(exchange, factsOf(reply));
    } catch (error) {
      Object.assign(exchange, { status: null, code: failureCode(error, hangUpMs) });
    }
    exchange.to = now();
    this.exchanges.push(exchange);
    return { exchange, body: reply?.body };
  }
}

function factsOf({ status, headers, body }) {
  const {
    id,
    code,
    detail,
    record,
    requestId: maybeId,
    resumedFrom,
    expiresAt,
    usage,
    segments,
    reason,
    continuations,
    totalAmountMicros,
  } = body;
  // An estimate gives only their number.
  const view = segments?.map && {
    ...{
      id,
      status: body.status,
      resumedFrom,
      expiresAt,
      usage,
      reason,
      continuations,
      totalAmountMicros,
    },
    segments: segments.map(({ status, result, reused, engine, late }) => ({
      status,
      result,
      reused,
      engine,
      late,
    })),
  };
  return { status, code, detail, view, record, maybeId, retryAfter: headers['retry-after'] };
}

function failureCode({ timeout, code }, hangUpMs) {
  if (timeout) return hangUpMs === undefined ? 'hung' : 'hung_up';
  return code === 'ECONNREFUSED' ? 'not_connected' : 'broken';
}
