import { setTimeout as sleep } from 'node:timers/promises';

/** In segments a second. Two cores manage the most with time left for restarts. */
const RATE = { least: 60, first: 150, most: 1000 };
/** A request costs about as much as this many of its segments. */
const REQUEST_WEIGHT = 20;
/** What a segment costs in a batch, against one in a call of its own. */
const BATCHED_WEIGHT = 0.2;
const SLOW_ANSWER_MS = 200;
const SLOW_START_MS = 800;
/** Below this rate, the callers that repeat themselves slow down with it. */
const EASY_RATE = 300;

/** Finds the load that the machine can bear. A swamped one finishes nothing, and so shows nothing. */
export class Pace {
  #rate = RATE.first;

  /** Takes the time of a call that does almost no work. */
  measured(ms) {
    this.#scale(ms > SLOW_ANSWER_MS ? 0.8 : 1.04);
  }

  /** Takes a small request's wait for its first call. Workers can be swamped beside a quick API. */
  started(ms) {
    if (ms > SLOW_START_MS) this.#scale(0.8);
  }

  /** How long a submission uses the whole rate. */
  msFor({ sources, engine }) {
    const segments = sources.length * (engine === 'batched' ? BATCHED_WEIGHT : 1);
    return ((segments + REQUEST_WEIGHT) * 1000) / this.#rate;
  }

  /** Calls `act` round after round, at most once in `pauseMs`. */
  async repeat(isGoing, pauseMs, act) {
    for (let round = 0; isGoing(); round++) {
      await Promise.all([act(round), sleep(pauseMs * Math.max(EASY_RATE / this.#rate, 1))]);
    }
  }

  #scale(factor) {
    this.#rate = Math.min(Math.max(this.#rate * factor, RATE.least), RATE.most);
  }
}
