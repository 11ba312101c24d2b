// Compiled by openapi.test.ts, beside `generated.ts` (from the OpenAPI document) and `types.ts` (of
// the TypeScript client). An error here means that one has changed without the other.
import type { components, paths } from './generated.js';
import type * as client from './types.js';

type Api = components['schemas'];

/** Assignability ignores an optional field that one side lacks. This makes every field count. */
type Filled<T> = T extends object ? { [Name in keyof T]-?: Filled<T[Name]> } : T;

/** An error unless `Given` can stand for `Wanted`. */
type Fits<Given extends Wanted, Wanted> = Given;

type Both<T> = [T, Filled<T>];
type ReplyOf<Path extends keyof paths> = paths[Path] extends {
  get: { responses: { 200: { content: { 'application/json': infer Reply } } } };
}
  ? Reply
  : unknown;

type Fields = client.RequestOptions & { text?: string | string[]; segments?: string[] };
type GlossaryFields = Partial<client.GlossaryOptions> & { entries: client.GlossaryEntry[] };

export type Same = [
  Fits<Both<Fields>, Both<Api['NewRequest']>>,
  Fits<Both<Api['NewRequest']>, Both<Fields>>,
  Fits<Both<client.ResumeFields>, Both<Api['ResumeOptions']>>,
  Fits<Both<Api['ResumeOptions']>, Both<client.ResumeFields>>,
  Fits<Both<GlossaryFields>, Both<Api['GlossaryFields']>>,
  Fits<Both<Api['GlossaryFields']>, Both<GlossaryFields>>,
  Fits<Both<client.RequestView>, Both<ReplyOf<'/v1/requests/{id}'>>>,
  Fits<Both<ReplyOf<'/v1/requests/{id}'>>, Both<client.RequestView>>,
  Fits<Both<client.Estimate>, Both<Api['Estimate']>>,
  Fits<Both<Api['Estimate']>, Both<client.Estimate>>,
  Fits<Both<client.Page<client.Engine>>, Both<ReplyOf<'/v1/engines'>>>,
  Fits<Both<ReplyOf<'/v1/engines'>>, Both<client.Page<client.Engine>>>,
  Fits<Both<client.GlossaryView>, Both<ReplyOf<'/v1/glossaries/{id}'>>>,
  Fits<Both<ReplyOf<'/v1/glossaries/{id}'>>, Both<client.GlossaryView>>,
];

/** The client leaves out the fields of these that concern an operator. */
export type Covered = [
  Fits<Both<ReplyOf<'/v1/quota'>>, Both<client.QuotaReport>>,
  Fits<Both<ReplyOf<'/v1/usage'>>, Both<client.UsageReport>>,
  Fits<Both<Api['MeteringRecord']>, Both<client.MeteringRecord>>,
];
