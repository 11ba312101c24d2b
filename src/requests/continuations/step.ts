// A continuation is a request that carries on another's work under the same deadline, at its own
// engine's price and with its own record. Callers go on using the first request's id.
import type { Connection } from '../../database/connection.js';
import type { ListedEngine } from '../../engines/catalog/engine.repository.js';
import type { Plan } from '../admission/planner.js';
import type { Draft } from '../admission/draft.js';
import type { StepName, StoredRequest } from '../request.entity.js';

/** An open request that `continues`, as a step sees it. */
export interface Standing {
  /** With its layout, params, guidance and backup. */
  request: StoredRequest;
  /** No segment is pending or processing. */
  ended: boolean;
  totalMs: number;
  leftMs: number;
  /** The published engines that its account may use. */
  engines: ListedEngine[];
}

/** A continuation to be stored. A backup's plan has no segments: it copies the request's. */
export interface Next {
  step: StepName;
  plan: Plan;
  /** A closed request whose segments it copies, as a resume does. */
  resumes?: string;
  /** Those that differ from the request's. */
  fields?: Partial<Draft['fields']>;
}

/** Decides, without locks, whether the request is to be continued now. Any process may ask. */
export type Step = (db: Connection, standing: Standing) => Promise<Next | undefined>;
