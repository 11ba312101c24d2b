import { Receiver } from '../support/receiver.js';
import { until } from '../support/until.js';

/** A customer with a webhook and a receiver of its own. */
export class Subscriber {
  static #all: Subscriber[] = [];
  receiver = new Receiver();
  client;
  admin;
  secret;

  static async create(fleet, api, limits = {}) {
    const one = new Subscriber();
    Subscriber.#all.push(one);
    one.admin = fleet.admin(api);
    one.client = await fleet.customer(api, limits);
    const { url } = await one.receiver.start();
    one.secret = (await one.change({ webhookUrl: url })).webhookSecret;
    return one;
  }

  static async stopAll() {
    await Promise.all(Subscriber.#all.splice(0).map(({ receiver }) => receiver.stop()));
  }

  async change(fields) {
    const path = `/v1/admin/accounts/${this.client.accountId}`;
    return (await this.admin.call('patch', path, fields).expect(200)).body;
  }

  /** Waits for `count` deliveries, and resolves to their events, verified. */
  async received(count) {
    await until(() => this.receiver.deliveries.length >= count);
    return this.receiver.deliveries.map((delivery) => delivery.verify(this.secret));
  }

  /** Its events as an admin sees them. */
  async stored(query = '') {
    const path = `/v1/admin/webhook-events?accountId=${this.client.accountId}${query}`;
    return (await this.admin.get(path).expect(200)).body.data;
  }

  /** Waits until `count` of its events have a status, and resolves to them. */
  withStatus(status, count = 1) {
    return until(async () => {
      const events = await this.stored(`&status=${status}`);
      return events.length >= count && events;
    });
  }
}
