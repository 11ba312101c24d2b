import { ControlledEngine } from '../support/engine.js';
import { Fleet } from '../support/fleet.js';
import { ReplicatedServers } from '../support/replicated-servers.js';
import { times } from '../support/until.js';
import { ROLES, SETTINGS } from './settings.js';
import { Supervisor } from './supervisor.js';

/** What faults are injected into: two servers, a proxy in front of them, and a supervised fleet. */
export class Cluster {
  servers = new ReplicatedServers();
  proxy = this.servers.proxy;
  narrowEngine = new ControlledEngine();
  batchedEngine = new ControlledEngine();
  fleet = new Fleet();
  supervisors = Object.entries(ROLES).flatMap(([role, count]) =>
    times(count, (index) => new Supervisor(this.fleet, role, `${role}-${index + 1}`)),
  );
  serverLog = '';

  async open() {
    await Promise.all([
      this.servers.start(),
      this.narrowEngine.start(),
      this.batchedEngine.start(),
    ]);
    const settings = {
      ...SETTINGS,
      ENGINE_NARROW_URL: this.narrowEngine.url,
      ENGINE_BATCHED_URL: this.batchedEngine.url,
    };
    await this.fleet.open(settings, this.servers.url);
    await Promise.all(this.supervisors.map((supervisor) => supervisor.start()));
    return this;
  }

  get engines() {
    return { test: this.fleet.engine, narrow: this.narrowEngine, batched: this.batchedEngine };
  }

  /** Paused and stopping nodes are included, because a load balancer could not tell them apart. */
  get apiNodes() {
    return this.supervisors.filter(({ url }) => url);
  }

  async stopServer(signal, server = this.servers.source) {
    await server.stop(signal);
    this.serverLog += server.readLog();
  }
}
