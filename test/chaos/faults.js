import { setTimeout as sleep } from 'node:timers/promises';
import { countSuperseded } from './checker/cases.js';
import { now } from './clock.js';
import { Random } from './random.js';
import { ROLES, SETTINGS } from './settings.js';

const MEAN_GAP_MS = 2100;
const TRAP_MS = 3000;
/** Its pauses end before the worker's calls time out, so it wakes with answers to write. */
const OPENING = { superseded: 10, pauses: 10, pastLeaseMs: 1000, quietMs: 2500 };

/** Each resolves once its target works again; to false if the fault could not be injected. */
const PROCESS_FAULTS = {
  kill: (member) => member.stop('SIGKILL').then(() => member.start()),
  stop: (member) => member.stop('SIGTERM').then(() => member.start()),
  // The longer pauses also outlast the server's patience with a silent transaction.
  pause: (member, random) => pause(member, random.chance(0.15) ? 5000 : random.between(700, 2000)),
};

async function pause({ life }, pastLeaseMs) {
  life.process.signal('SIGSTOP');
  await sleep(SETTINGS.LEASE_MS + pastLeaseMs);
  life.process.signal('SIGCONT');
}

const DATABASE_FAULTS = {
  kill: (cluster) => cluster.stopServer('SIGKILL').then(() => cluster.startServer()),
  restart: (cluster) => cluster.stopServer('SIGTERM').then(() => cluster.startServer()),
  async freeze({ server, signal }, random) {
    process.kill(server.pid, 'SIGSTOP');
    await sleep(random.between(500, 3500), undefined, { signal });
    process.kill(server.pid, 'SIGCONT');
  },
  cut: async ({ proxy }) => proxy.cutAll(),
  'cut at admission': cutAtCommit(/INSERT INTO `?requests/),
  'cut at claim': cutAtCommit(/SET status = 'processing'/),
  'cut at settlement': cutAtCommit(/INSERT INTO `?metering_records/),
};

/** The sender cannot know whether its transaction committed. Mostly it did. */
function cutAtCommit(statement) {
  return async ({ proxy }, random) => {
    const cut = proxy.cutAt([statement, /COMMIT/], { delivered: random.chance(0.7) });
    const sprung = await Promise.race([cut.then(() => true), sleep(TRAP_MS, false)]);
    void proxy.cutAt([], {});
    return sprung;
  };
}

/** Dealt in shuffled rounds, so that even a short run has every kind. */
const DECK = [
  ...Object.keys(ROLES).flatMap((role) => Object.keys(PROCESS_FAULTS).map((how) => [role, how])),
  ...Object.keys(DATABASE_FAULTS).map((how) => ['database', how]),
  ['worker', 'pause'],
  ['worker', 'pause'],
  ['worker', 'kill'],
  ['database', 'cut at admission'],
];

function schedule(seed, durationMs) {
  const random = new Random(seed, 'schedule');
  const count = Math.max(DECK.length, Math.round(durationMs / MEAN_GAP_MS));
  const cards = [];
  while (cards.length < count) cards.push(...random.shuffled(DECK));
  return cards.slice(0, count).map(([role, how], index) => ({
    atMs: ((index + random.fraction()) * durationMs) / count,
    target: role === 'database' ? role : `${role}-${random.between(1, ROLES[role])}`,
    role,
    how,
  }));
}

/** Faults overlap, but those of one target take turns. Resolves to them once all is healed. */
export async function injectFaults(cluster, calls, seed, durationMs) {
  const injected = [];
  const inject = async ({ target, role, how }, act) => {
    const from = now();
    const took = await act(cluster.members.find(({ name }) => name === target) ?? cluster);
    if (took !== false) injected.push({ target, role, how, from, to: now() });
  };

  // Among other faults a paused worker may hold no lease, or find nobody to take one over. So
  // first it is paused alone, until the fence has surely had stale answers to stop.
  await sleep(OPENING.quietMs);
  while (countSuperseded(calls) < OPENING.superseded && injected.length < OPENING.pauses) {
    const fault = { target: 'worker-1', role: 'worker', how: 'pause' };
    await inject(fault, (worker) => pause(worker, OPENING.pastLeaseMs));
    await sleep(OPENING.quietMs);
  }

  const turns = new Map();
  const endAt = now() + durationMs;
  await Promise.all(
    schedule(seed, durationMs).map((fault, index) => {
      const turn = Promise.all([turns.get(fault.target), sleep(fault.atMs)]).then(() => {
        // Slow restarts must not stretch the run without bound, but one whole round is played.
        if (index >= DECK.length && now() > endAt) return;
        const act = (fault.role === 'database' ? DATABASE_FAULTS : PROCESS_FAULTS)[fault.how];
        return inject(fault, (target) => act(target, new Random(seed, 'fault', index)));
      });
      turns.set(fault.target, turn);
      return turn;
    }),
  );
  return injected;
}
