import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

export interface Delivery {
  id: string;
  path: string;
  headers: Record<string, string>;
  body: string;
  /** The event, if the reference library accepts the signature for this secret. Otherwise throws. */
  verify(secret: string): { type: string; timestamp: string; data: Record<string, unknown> };
}

/** A customer's end of a webhook. `answer` replies to each delivery, by default with a 204. */
export class Receiver {
  url!: string;
  deliveries: Delivery[] = [];
  answer: (response: ServerResponse, delivery: Delivery) => unknown = accept;
  #port = 0;
  #server = createServer((request, response) => this.#serve(request, response).catch(() => {}));

  /** After a `stop`, it comes back at the same address. */
  async start() {
    await once(this.#server.listen(this.#port, '127.0.0.1'), 'listening');
    this.#port = (this.#server.address() as AddressInfo).port;
    this.url = `http://127.0.0.1:${this.#port}/hook`;
    return this;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  async #serve(request: IncomingMessage, response: ServerResponse) {
    const [headers, body] = [request.headers as Delivery['headers'], await text(request)];
    const verify = (secret) => new Webhook(secret).verify(body, headers);
    const delivery = { id: headers['webhook-id'], path: request.url, headers, body, verify };
    this.deliveries.push(delivery as Delivery);
    await this.answer(response, delivery as Delivery);
  }
}

export function accept(response: ServerResponse) {
  response.writeHead(204).end();
}
