import type { Reply } from '../harness/http.js';
import type { MeasuredProcess } from '../harness/usage.js';

export interface RequestBody {
  segments?: string[];
  [field: string]: unknown;
}

export interface Answer {
  segments: { result: string }[];
}

/** A peer's running database server. */
export interface Store extends MeasuredProcess {
  url: string;
}

/** A running system that takes a request of segments over HTTP: Fanfold, or one of its peers. */
export interface Contender {
  name: string;
  /** The processes whose processor time counts, its database included. */
  processes: MeasuredProcess[];
  submit(body: RequestBody): Promise<Answer>;
  /** Unlike `submit`, it also resolves to a refusal or a partial answer. */
  attempt(body: RequestBody): Promise<Reply>;
  /** Resolves once the work that follows the last answer is done. */
  settled?(): Promise<void>;
}
