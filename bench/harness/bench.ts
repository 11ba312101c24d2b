import { Fleet } from '../../test/support/fleet.js';
import type { Environment } from '../../test/support/process.js';
import type { TestServer } from '../../test/support/server.js';
import type { Options } from './options.js';
import type { MeasuredProcess } from './usage.js';

/** What a scenario is given: the options, and a database server to open fleets on. */
export class Bench {
  readonly #fleets: Fleet[] = [];

  constructor(
    readonly options: Options,
    readonly server: TestServer,
    /** The paths of the peers' servers, each set if a scenario that needs it was asked for. */
    readonly programs: { redis?: string; postgres?: string },
  ) {}

  get mysqld(): MeasuredProcess {
    return { role: 'mysqld', pid: this.server.pid };
  }

  /** The fleet is closed when the scenario ends. */
  async openFleet(env?: Environment, serverUrl = this.server.url) {
    const fleet = new Fleet();
    this.#fleets.push(fleet);
    return fleet.open(env, serverUrl);
  }

  async closeFleets() {
    for (const fleet of this.#fleets.splice(0)) {
      // A killed process would not write its CPU profile.
      await fleet.stop();
      await fleet.close();
    }
  }
}
