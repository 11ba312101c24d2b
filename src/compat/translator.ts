import { Injectable } from '@nestjs/common';
import type { Caller } from '../accounts/keys.service.js';
import { countCharacters } from '../documents/characters.js';
import type { Detection } from '../documents/detection/choose.js';
import { byDeadline } from '../platform/deadline.js';
import { DomainError } from '../platform/errors.js';
import { assertWithinLimits } from '../requests/admission/input-limits.js';
import type { NewRequest } from '../requests/http/request-fields.dto.js';
import { fieldsOf } from '../requests/http/request-fields.js';
import type { RequestView } from '../requests/reading/view.dto.js';
import { RequestsService, type Waiter } from '../requests/requests.service.js';
import type { Fields, ServingOptions } from '../requests/submission.js';
import type { Upload } from '../requests/files/uploads.js';
import type { Delivery } from './deliveries.js';
import { EngineFailure } from './refusals.js';
import { type Source, Sources } from './sources.js';

/** A request's fields, and those that only another protocol has. */
export type CompatCall = NewRequest & Pick<Fields, 'formalityIsHint' | 'xml' | 'glossaryIds'>;

export function compatFieldsOf(call: CompatCall, upload?: Upload): Fields {
  const { formalityIsHint, xml, glossaryIds } = call;
  const fields = fieldsOf(call, upload);
  // A caller who names the tags to ignore knows the kind of file.
  const format = xml?.ignoreTags?.length ? (call.format ?? fields.format) : fields.format;
  return { ...fields, format, formalityIsHint, xml, glossaryIds };
}

export interface Translation {
  text: string;
  /** Absent if the caller named the language. */
  detected: Detection | undefined;
  billedCharacters: number;
}

/** The texts of a call that go into one request. */
interface Group {
  fields: Fields;
  members: Translation[];
}

/** Runs a call of either protocol as one request for each source language: whole, or an error. */
@Injectable()
export class Translator {
  constructor(
    private readonly sources: Sources,
    private readonly requests: RequestsService,
  ) {}

  async translate(
    caller: Caller,
    call: CompatCall & { text: string[] },
    delivery: Delivery,
  ): Promise<Translation[]> {
    const fields = compatFieldsOf(call);
    assertWithinLimits(fields.input);
    const sources =
      fields.sourceLang === null
        ? await byDeadline(delivery.deadline, this.sources.of(caller, call.text, fields))
        : null;
    const translations = call.text.map((text, at): Translation => {
      const source = sources?.[at];
      const detected = source && { confidence: source.confidence, language: source.language };
      return { text, detected, billedCharacters: 0 };
    });

    if (await byDeadline(delivery.deadline, this.sources.needsNoWork(caller, fields)))
      return translations;
    const groups = sources
      ? groupsOf(translations, sources, fields)
      : [{ fields, members: translations }];
    await this.translateAll(caller, groups, delivery);
    return translations;
  }

  /** The first failure cancels the other requests, as a hang-up does. */
  private async translateAll(caller: Caller, groups: Group[], delivery: Delivery): Promise<void> {
    const failures: unknown[] = [];
    let stop = (): void => undefined;
    const stopped = new Promise<void>((resolve) => (stop = resolve));
    delivery.onHangUp(stop);
    const waiter: Waiter = { ...delivery, onHangUp: (listener) => void stopped.then(listener) };
    // These protocols have no partial answer, so a request that would be late is of no use.
    const serving: ServingOptions = {
      policy: 'delivered',
      async: false,
      whenBusy: 'refuse',
      deadlineMs: Math.max(0, Math.ceil(delivery.deadline - performance.now())),
      deadline: delivery.deadline,
    };

    await Promise.all(
      groups.map(async ({ fields, members }) => {
        try {
          const submission = { ...serving, fields, idempotencyKey: undefined };
          const answer = await this.requests.submitAndWait(caller, submission, waiter);
          delivery.include(answer);
          const view = await answer.view();
          assertWhole(view);
          fillIn(members, view);
        } catch (error) {
          failures.push(error);
          stop();
        }
      }),
    );
    if (failures.length > 0) throw failures[0];
  }
}

function groupsOf(translations: Translation[], sources: Source[], fields: Fields): Group[] {
  const groups = new Map<string, Group & { text: string[] }>();
  for (const [at, translation] of translations.entries()) {
    const route = sources[at]?.route;
    if (route === undefined) continue;
    const [engine, sourceLang] = [route.engine.name, route.sourceLang];
    const key = `${engine} ${sourceLang}`;
    const text: string[] = [];
    const group = groups.get(key) ?? {
      fields: { ...fields, engine, sourceLang, sourceIsDetected: true, input: { text } },
      members: [],
      text,
    };
    groups.set(key, group);
    group.members.push(translation);
    group.text.push(translation.text);
  }
  return [...groups.values()];
}

export function assertWhole({ status, segments }: RequestView): void {
  const error = segments.find((segment) => segment.error)?.error;
  if (error?.code === 'budget') {
    throw new DomainError(
      'quota_exceeded',
      'A limit in money was reached halfway, and nothing is billed.',
    );
  }
  if (error) throw new EngineFailure(error.message);
  const inTime = segments.filter((segment) => segment.status === 'done' && !segment.late).length;
  if (status === 'completed' && inTime === segments.length) return;
  const cause =
    status === 'completed'
      ? `Only ${inTime} of ${segments.length} segments were translated in time`
      : 'The request was cancelled';
  throw new DomainError('unavailable', `${cause}, and nothing is billed. Try again, or send less.`);
}

function fillIn(members: Translation[], view: RequestView): void {
  const texts = view.text as string[];
  for (const [item, member] of members.entries()) member.text = texts[item] as string;
  for (const { item, source } of view.segments.filter(
    ({ reused, unchanged, corrected }) => !reused && !unchanged && !corrected,
  )) {
    (members[item as number] as Translation).billedCharacters += countCharacters(source);
  }
}
