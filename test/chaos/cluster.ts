import { Fleet } from '../support/fleet.js';
import { DatabaseProxy } from '../support/proxy.js';
import { TestServer } from '../support/server.js';
import { times } from '../support/until.js';
import { ROLES, SETTINGS } from './settings.js';
import { Supervisor } from './supervisor.js';

/** What faults are injected into: a server, a proxy in front of it, and a supervised fleet. */
export class Cluster {
  server = new TestServer();
  proxy = new DatabaseProxy();
  fleet = new Fleet();
  supervisors = Object.entries(ROLES).flatMap(([role, count]) =>
    times(count, (index) => new Supervisor(this.fleet, role, `${role}-${index + 1}`)),
  );
  serverLog = '';

  async open() {
    await this.server.start();
    await this.fleet.open(SETTINGS, this.server.url);
    await this.proxy.start(this.fleet.db.url);
    this.fleet.env.DATABASE_URL = this.proxy.url;
    await Promise.all(this.supervisors.map((supervisor) => supervisor.start()));
    return this;
  }

  /** Paused and stopping nodes are included, because a load balancer could not tell them apart. */
  get apiNodes() {
    return this.supervisors.filter(({ url }) => url);
  }

  async stopServer(signal) {
    await this.server.stop(signal);
    this.serverLog += this.server.readLog();
  }
}
