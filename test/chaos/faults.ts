import { setTimeout as sleep } from 'node:timers/promises';
import { countSuperseded } from './checker/cases.js';
import { now } from './clock.js';
import { Random } from './random.js';
import { ROLES, SETTINGS } from './settings.js';

const MEAN_GAP_MS = 2100;
/** After each round. Only a calm spell shows whether one account holds up another. */
const CALM_MS = 15_000;
const CUT_WAIT_MS = 3000;
/** The first phase. Each pause ends before the worker's calls time out, so it has stale answers. */
const FENCE_PHASE = { superseded: 6, pauses: 10, pastLeaseMs: 2000, quietMs: 2500 };

/** Each resolves once its target works again; to false if the fault could not be injected. */
const PROCESS_FAULTS = {
  kill: (supervisor) => supervisor.stop('SIGKILL').then(() => supervisor.start()),
  stop: (supervisor) => supervisor.stop('SIGTERM').then(() => supervisor.start()),
  // The longer pauses also make the server close the process's idle transactions.
  pause: (supervisor, random) =>
    pause(supervisor, random.chance(0.15) ? 5000 : random.between(700, 2000)),
};

async function pause({ process }, pastLeaseMs) {
  process.signal('SIGSTOP');
  await sleep(SETTINGS.LEASE_MS + pastLeaseMs);
  process.signal('SIGCONT');
}

const DATABASE_FAULTS = {
  kill: (cluster) => cluster.stopServer('SIGKILL').then(() => cluster.servers.source.start()),
  restart: (cluster) => cluster.stopServer('SIGTERM').then(() => cluster.servers.source.start()),
  'silent failover': ({ servers }, random) => servers.failOver('silent', random.between(0, 2500)),
  'closed failover': ({ servers }, random) => servers.failOver('closed', random.between(0, 1000)),
  async freeze({ servers: { source } }, random) {
    process.kill(source.pid, 'SIGSTOP');
    await sleep(random.between(500, 3500));
    process.kill(source.pid, 'SIGCONT');
  },
  cut: async ({ proxy }) => proxy.cutAll(),
  'cut at admission': cutAtCommit(/INSERT INTO `?requests/),
  'cut at resume': cutAtCommit(/resumed_by = COALESCE/),
  'cut at backup': cutAtCommit(/continued_by = /),
  'cut at charge': cutAtCommit(/SET exact_cost = /),
  'cut at claim': cutAtCommit(/SET status = 'processing'/),
  'cut at settlement': cutAtCommit(/INSERT INTO `?metering_records/),
};

/** The sender cannot know whether its transaction committed. In most cases it did. */
function cutAtCommit(statement) {
  return async ({ proxy }, random) => {
    const cut = proxy.cutAt([statement, /COMMIT/], { delivered: random.chance(0.7) });
    const happened = await Promise.race([cut.then(() => true), sleep(CUT_WAIT_MS, false)]);
    void proxy.cutAt([], {});
    return happened;
  };
}

/** Each round is this list, shuffled, so even a short run has every kind. */
const ROUND = [
  ...Object.keys(ROLES).flatMap((role) => Object.keys(PROCESS_FAULTS).map((how) => [role, how])),
  ...Object.keys(DATABASE_FAULTS).map((how) => ['database', how]),
  ['worker', 'pause'],
  ['worker', 'pause'],
  ['worker', 'kill'],
];

function scheduleRound(random, durationMs) {
  return random.shuffled(ROUND).map(([role, how], index) => ({
    atMs: ((index + random.fraction()) * durationMs) / ROUND.length,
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
    const happened = await act(cluster.supervisors.find(({ name }) => name === target) ?? cluster);
    if (happened !== false) injected.push({ target, role, how, from, to: now() });
  };

  // During other faults, a paused worker may hold no lease, or no other worker may take it over.
  // So one worker is first paused with no other fault, until the fence has had stale answers.
  await sleep(FENCE_PHASE.quietMs);
  while (countSuperseded(calls) < FENCE_PHASE.superseded && injected.length < FENCE_PHASE.pauses) {
    const fault = { target: 'worker-1', role: 'worker', how: 'pause' };
    await inject(fault, (worker) => pause(worker, FENCE_PHASE.pastLeaseMs));
    await sleep(FENCE_PHASE.quietMs);
  }

  const endAt = now() + durationMs;
  const roundMs = Math.min(ROUND.length * MEAN_GAP_MS, durationMs);
  for (let round = 0; now() < endAt; round++) {
    if (round > 0) await sleep(Math.min(CALM_MS, endAt - now()));
    const turns = new Map();
    for (const [index, fault] of scheduleRound(
      new Random(seed, 'round', round),
      roundMs,
    ).entries()) {
      // The first round always runs whole.
      const isTooLate = (atMs) => round > 0 && now() + atMs > endAt;
      if (isTooLate(fault.atMs)) break;
      const act = (fault.role === 'database' ? DATABASE_FAULTS : PROCESS_FAULTS)[fault.how];
      const random = new Random(seed, 'fault', round, index);
      const due = Promise.all([turns.get(fault.target), sleep(fault.atMs)]);
      turns.set(
        fault.target,
        due.then(() => isTooLate(0) || inject(fault, (target) => act(target, random))),
      );
    }
    await Promise.all(turns.values());
  }
  return injected;
}
