import { accept, Receiver } from '../support/receiver.js';
import { Random } from './random.js';

const BEHAVIOURS = [
  [85, 'accept'],
  [8, 'refuse'],
  [5, 'hang up'],
  [2, 'hang'],
];

/** The customers' receiver, which is unreliable, and its log of every delivery. */
export class Webhooks {
  /** The accounts that have a webhook. */
  subscribers = [];
  deliveries = [];
  #secrets = new Map();
  #receiver = new Receiver();

  constructor(readonly seed) {}

  async start() {
    this.#receiver.answer = (response, delivery) => {
      const behaviour = new Random(this.seed, 'delivery', this.deliveries.length).weighted(
        BEHAVIOURS,
      );
      const { id, body, path } = delivery;
      const accountId = path.split('/').at(-1);
      const verified = verifies(delivery, this.#secrets.get(accountId));
      this.deliveries.push({ id, accountId, body, verified, accepted: behaviour === 'accept' });
      if (behaviour === 'accept') accept(response);
      if (behaviour === 'refuse') response.writeHead(500).end();
      if (behaviour === 'hang up') response.destroy();
    };
    await this.#receiver.start();
  }

  async subscribe(admin, accountId) {
    const webhookUrl = `${this.#receiver.url}/${accountId}`;
    const path = `/v1/admin/accounts/${accountId}`;
    const { body } = await admin.call('patch', path, { webhookUrl }).expect(200);
    this.#secrets.set(accountId, body.webhookSecret);
    this.subscribers.push(accountId);
  }
}

function verifies(delivery, secret) {
  try {
    return Boolean(delivery.verify(secret));
  } catch {
    return false;
  }
}
