import type { MeasuredProcess } from '../harness/usage.js';

export interface RequestBody {
  segments?: string[];
  [field: string]: unknown;
}

export interface Answer {
  segments: { result: string }[];
}

/** A running system that takes a request of segments over HTTP: Fanfold, or one of its peers. */
export interface Contender {
  name: string;
  /** The processes whose processor time counts, its database included. */
  processes: MeasuredProcess[];
  submit(body: RequestBody): Promise<Answer>;
  /** Resolves once the work that follows the last answer is done. */
  settled?(): Promise<void>;
}
