import { Binds } from '../database/sql.js';

/** The primary key of `segments`. */
export interface SegmentKey {
  requestId: string;
  index: number;
}

/** A worker's right to write one segment. */
export interface Lease extends SegmentKey {
  token: string;
}

export function segmentKey({ requestId, index }: SegmentKey): string {
  return `${requestId}/${index}`;
}

/** Builds one statement for many segments. */
export class SegmentGroup<T extends SegmentKey> extends Binds {
  private readonly byRequest = new Map<string, T[]>();

  constructor(private readonly segments: T[]) {
    super();
    for (const segment of segments.toSorted((a, b) => a.index - b.index)) {
      const siblings = this.byRequest.get(segment.requestId);
      if (siblings) siblings.push(segment);
      else this.byRequest.set(segment.requestId, [segment]);
    }
  }

  /** A condition that names each segment by its whole key, and so locks no other row. */
  keys(): string {
    const ofRequest = ([id, segments]: [string, T[]]): string =>
      `request_id = ${this.bind(id)} AND index_no IN (${this.bind(segments.map(({ index }) => index))})`;
    return `(${[...this.byRequest].map(ofRequest).join(' OR ')})`;
  }

  /** The fence: a condition that matches only the segments that still carry their lease's token. */
  fence(this: SegmentGroup<Lease>): string {
    return `${this.keys()} AND lease_token = ${this.each(({ token }) => token)}`;
  }

  /** An expression that gives each segment its own value. */
  each(valueOf: (segment: T) => unknown): string {
    const all = this.segments.map(valueOf);
    if (areAlike(all)) return this.bind(all[0]);
    const ofRequest = ([id, segments]: [string, T[]]): string => {
      const values = segments.map(valueOf);
      // INTERVAL is a binary search. With a CASE, a group would cost the square of its size.
      const at = `INTERVAL(index_no, ${segments.map(({ index }) => index).join()})`;
      const value = areAlike(values) ? this.bind(values[0]) : `ELT(${at}, ${this.bind(values)})`;
      return `WHEN ${this.bind(id)} THEN ${value}`;
    };
    return `CASE request_id ${[...this.byRequest].map(ofRequest).join(' ')} END`;
  }
}

function areAlike(values: unknown[]): boolean {
  return values.every((value) => value === values[0]);
}
