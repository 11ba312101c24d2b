import { isAscii, isUtf8 } from 'node:buffer';
import type { RequestView } from '../../../../clients/typescript/index.js';
import { hintsOf } from '../../../documents/charsets/charsets.js';
import { decode, isUsualFor } from '../../../documents/charsets/decode.js';
import { needsBom, startOfFile } from '../../../documents/charsets/encode.js';
import { DocumentError } from '../../../documents/document.js';
import { lineEndOf } from '../../../documents/formats/shared/catalogue/edits.js';
import type { Range } from '../../../documents/splitting/ranges.js';
import { UsageError } from '../../failure.js';
import type { Job } from '../jobs.js';
import type { TranslateOptions } from '../options.js';
import type { Recorded } from '../output-state.js';
import type { TrackedOutput } from '../tracked-output.js';
import { blocksOf } from './blocks.js';
import { holdsAllLanguages, isCatalogue } from './formats.js';
import { type Earlier, type Merge, type MergeOptions, Unmatched } from './merge.js';
import { areSame, pairsOf, writePair } from './record.js';
import { outlinerOf, startMerge } from './start.js';

export interface MergedFile {
  content: string;
  recorded: Recorded;
  /** What people wrote, and `content` no longer has. */
  replaced: string[];
  isWorse?: boolean;
}

/** Merges the files of one job: it decodes them, and decides what an earlier run's state allows. */
export class OutputMerge {
  private readonly source: string;
  private readonly options: MergeOptions;
  private readonly existing: Buffer | undefined;
  /** Set if the output is kept and brought up to date. */
  private plan: { merge: Merge; earlier: Earlier } | undefined;

  constructor(
    private readonly job: Job,
    private readonly bytes: Buffer,
    private readonly tracked: TrackedOutput,
    private readonly given: TranslateOptions,
  ) {
    const { format, language: targetLang = '' } = job;
    const { charset, from, newlines = 'split', anchors } = given;
    this.source = decode(bytes, format, hintsOf(format, { charset, sourceLang: from, targetLang }));
    this.existing = tracked.content() ?? (holdsAllLanguages(format) ? bytes : undefined);
    const { written } = tracked;
    this.options = {
      format,
      targetLang,
      // The source language decides which keys are plurals.
      sourceLang: from ?? (isCatalogue(format) ? written?.sourceLang : undefined),
      newlines,
      anchors,
      frontMatter: given.frontMatter?.split(','),
      redo: tracked.hasOtherOptions() || (given.resume === false && written?.partial),
    };
  }

  /** What to send, if the output is kept. No range needs no request. */
  get request(): { text: string; only: Range[] | undefined; size: number } | undefined {
    const { source: text, ranges, isWhole } = this.plan?.merge ?? {};
    if (text === undefined || !ranges) return undefined;
    return { text, only: isWhole ? undefined : ranges, size: ranges.length };
  }

  /** Says what the output needs. With `replace`, nothing of it can be kept. */
  start(): 'nothing' | 'merge' | 'replace' {
    const { existing, tracked } = this;
    const { record } = tracked.written ?? {};
    if (!existing) return 'replace';
    // Other options may also cut the output into other paragraphs than those that were recorded.
    if (this.options.redo && !tracked.isEdited() && !holdsAllLanguages(this.job.format))
      return 'replace';
    const hasKeys = isCatalogue(this.job.format);
    try {
      if (!record && tracked.isCurrent() && !(hasKeys && tracked.isEdited())) {
        this.recordAsItIs(existing);
        return 'nothing';
      }
      // Without a record, nothing tells which strings of an older source have changed.
      if (!record && !(hasKeys && (!tracked.written || tracked.isCurrent()))) return 'replace';
      return this.merge({ text: this.decoded(existing), record });
    } catch (error) {
      this.plan = undefined;
      if (!(error instanceof Unmatched || error instanceof DocumentError)) throw error;
      // This throws if the fault is the source's.
      startMerge(this.source, undefined, this.options);
      if (!record && tracked.isCurrent()) return 'nothing';
      const mayReplace = this.given.force || !tracked.isEdited();
      if (mayReplace && !holdsAllLanguages(this.job.format)) return 'replace';
      throw this.refusal(error);
    }
  }

  private merge(earlier: Earlier): 'nothing' | 'merge' {
    const merge = startMerge(this.source, earlier, this.options);
    this.plan = { merge, earlier };
    // A trial, so that what cannot be merged is refused before it is paid for.
    const { text, record } = merge.finish();
    if (merge.ranges.length > 0 || withLineEndsOf(earlier.text, text) !== earlier.text)
      return 'merge';
    this.tracked.confirm({ record, sourceLang: this.options.sourceLang ?? undefined });
    return 'nothing';
  }

  /** Earlier releases kept no record. One can be made while the source is still the same. */
  private recordAsItIs(existing: Buffer): void {
    const text = this.decoded(existing);
    const { record } = startMerge(this.source, undefined, this.options).finish(text);
    if (this.tracked.isEdited()) {
      const [some = [], others = []] = [this.source, text].map((one) =>
        blocksOf(one, this.options).map(({ digest }) => ({ ...digest, hash: '' })),
      );
      if (!areSame(some, others)) return;
      record.pairs = pairsOf(record).map((pair) => writePair({ ...pair, by: 'person' }));
    }
    this.tracked.confirm({ record });
  }

  /** Without a result, all that has changed is markup, order or deletions. */
  finish(result?: RequestView): MergedFile {
    const { format } = this.job;
    const missing = (result?.segments ?? []).filter(({ status }) => status !== 'done');
    const lacking = missing.map(({ source }) => source);
    const text = result && String(result.text);
    const sourceLang = result?.sourceLang ?? this.options.sourceLang ?? undefined;
    try {
      const merge = this.plan?.merge ?? startMerge(this.source, undefined, this.options);
      const { record, replaced, isWorse, ...merged } = merge.finish(text, lacking);
      const whole = this.plan ? withLineEndsOf(this.plan.earlier.text, merged.text) : String(text);
      const bom = needsBom((this.plan && this.existing) || this.bytes);
      const content = startOfFile(whole, format, bom);
      return { content, recorded: { record, sourceLang }, replaced, isWorse };
    } catch (error) {
      if (!(error instanceof Unmatched || error instanceof DocumentError)) throw error;
      if (this.plan) throw this.refusal(error);
      // The result is paid for, and good even if no later run can merge with it.
      const content = startOfFile(String(text), format, needsBom(this.bytes));
      return { content, recorded: {}, replaced: [] };
    }
  }

  private decoded(bytes: Buffer): string {
    const { format } = this.options;
    const text = this.inItsCharset(bytes);
    // A file in ASCII may declare any charset, which its new text would not be in.
    const isUnicode = (isUtf8(bytes) && !isAscii(bytes)) || needsBom(bytes);
    return isUnicode ? text : (outlinerOf(format)?.forUtf8?.(text) ?? text);
  }

  /** A `--charset` that may be meant for sources alone comes last, since it would garble the output. */
  private inItsCharset(output: Buffer): string {
    const { format, targetLang } = this.options;
    const { charset } = this.given;
    const isMeant = charset && isUtf8(this.bytes) && isUsualFor(charset, targetLang);
    if (isMeant && !isUtf8(output)) return decode(output, format, { charset });
    try {
      return decode(output, format, { languages: [targetLang] });
    } catch (error) {
      if (!(error instanceof DocumentError) || isUtf8(output)) throw error;
      if (charset) return decode(output, format, { charset });
      // The error's advice to give `--charset` would garble such a source.
      if (isUtf8(this.bytes) && !isAscii(this.bytes))
        throw new Unmatched('its charset is unknown. Save it as UTF-8');
      throw error;
    }
  }

  private refusal(error: Error): UsageError {
    const { input, output, format } = this.job;
    const cause = error instanceof Unmatched ? `: ${error.message}.` : `. ${error.message}`;
    const cure = holdsAllLanguages(format) ? '' : ' --force replaces it.';
    return new UsageError(`${output} cannot be matched to ${input}${cause}${cure}`);
  }
}

function withLineEndsOf(model: string, text: string): string {
  const lineEnds = new Set(model.match(/\r\n?|\n/g));
  return lineEnds.size === 1 ? text.replace(/\r\n?|\n/g, lineEndOf(model)) : text;
}
