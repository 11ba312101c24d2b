// Written by `npm run api-types` from the OpenAPI document. Do not edit.

export type Format =
  | 'text'
  | 'html'
  | 'markdown'
  | 'mdx'
  | 'srt'
  | 'vtt'
  | 'json'
  | 'yaml'
  | 'po'
  | 'xliff'
  | 'xml'
  | 'android'
  | 'strings'
  | 'xcstrings'
  | 'properties'
  | 'resx'
  | 'csv'
  | 'jsonl'
  | 'docx'
  | 'pptx'
  | 'xlsx'
  | 'odt'
  | 'epub'
  | 'pdf';
export type Fallback = 'none' | 'source';
export type RequestStatus = 'active' | 'completed' | 'cancelled';
export type Reason =
  | 'no_worker'
  | 'engine_paused'
  | 'backlog'
  | 'slow_engine'
  | 'budget'
  | 'failed_segments'
  | 'cancelled'
  | 'continued'
  | 'not_reduced';

export interface Units {
  inputCharacters: number;
  outputCharacters: number;
  reusedCharacters: number;
  inputTokens: number;
  outputTokens: number;
}

export interface Entry {
  source: string;
  target: string;
}

export interface GlossaryBody {
  sourceLang?: string;
  targetLang?: string;
  name?: string;
  entries?: Entry[];
}

export interface ResumeFields {
  /** By default, the first available one that takes the languages. */
  engine?: string;
  /** Takes what `engine` cannot finish in time. By default, the operator's choice. Null for none. */
  backupEngine?: string | null;
  /** The most that it is billed, with its continuations. It runs the first segments that fit. */
  maxAmountMicros?: string;
  /** At most 300000 for a caller that waits. An hour by default for one that does not. */
  deadlineMs?: number;
  /** How long it stays readable once it has closed. */
  retentionMs?: number;
  /** With `source`, the unfinished parts of `text` stay as they came. That is the default for a task on rows. */
  fallback?: Fallback;
  /** With `refuse`, a request that the work ahead would make late gets a 503. */
  whenBusy?: 'queue' | 'refuse';
}

export interface NewRequest<Text = string | string[]> extends ResumeFields {
  format?: Format;
  /** Detected if left out. */
  sourceLang?: string;
  /** `http` and `module` engines need no languages. */
  targetLang?: string;
  /** Guides the translation. Without `targetLang`, it is the task. */
  instruction?: string;
  /** Informs the work, if the engine takes it. Not translated. */
  context?: string;
  /** A JSON Schema that each of a task's answers must fit. */
  schema?: Record<string, unknown>;
  /** An instruction that combines a task's answers into one `text`. */
  reduce?: string;
  /** For `csv` and `jsonl`: the cells to translate, or those that a task reads. In a query, a comma list. */
  columns?: string[];
  formality?: 'more' | 'less';
  /** Passed to the engine. */
  params?: Record<string, unknown>;
  maxSegmentCharacters?: number;
  /** Whether a line end ends a segment (`split`), never does (`join`), or does unless the line was plainly wrapped (`auto`). */
  newlines?: 'split' | 'join' | 'auto';
  /** With `document`, a segment of plain text is filled across lines and paragraphs. */
  pack?: 'paragraph' | 'document';
  /** The keys of front matter to translate. In a query, a comma list. */
  frontMatter?: string[];
  /** How a translated heading keeps its old id. Without it, those that the page links to keep theirs, as `html`. */
  anchors?: 'none' | 'html' | 'attribute';
  /** With `simplify`, the default for Office files, e-books and PDF, the last attempt is kept in plainer formatting. */
  damagedMarks?: 'fail' | 'simplify';
  /** Terms that stay as they are. In a query, a comma list. */
  keep?: string[];
  /** Its source language is the default `sourceLang`. */
  glossaryId?: string;
  /** With false, the account's memory is not read or written. */
  memory?: boolean;
  /** Goes into its record, and usage has a total for each. */
  tag?: string;
  /** Split, processed and put together again. */
  text?: Text;
  /** Instead of `text`: each goes to the engine as it is. */
  segments?: string[];
  /** Ranges of `text`, as `[start, end]` in UTF-16 units. Only the paragraphs and strings that they touch are processed and billed. */
  only?: number[][];
}

export interface Counts {
  total: number;
  done: number;
  failed: number;
  timedOut: number;
  cancelled: number;
}

export interface Usage extends Units {
  /** The engine gave no counts, so tokens are estimated. */
  estimatedTokens?: boolean;
}

export interface Continuation {
  /** The `requestId` of its own record. */
  id: string;
  step: 'backup' | 'reduce';
  engine: string;
  usage: Usage;
  amountMicros: string;
}

export interface RequestSummary {
  id: string;
  status: RequestStatus;
  /** Some segment is not done, or a reduce is not. */
  partial: boolean;
  /** Why it closed partial. */
  reason: Reason | null;
  resumedFrom?: string;
  tag?: string;
  engine: string;
  sourceLang: string | null;
  targetLang: string | null;
  createdAt: string;
  deadlineAt: string;
  /** The earliest settlement, once closed. */
  expiresAt: string | null;
  /** The pages of a PDF that stay as they are, being scans or having no usable encoding. */
  skippedPages?: number[];
  counts: Counts;
  /** Of the segments that are done now. */
  usage: Usage;
  /** What `usage` costs at the prices of admission, less any waiver. */
  amountMicros: string;
  /** With its continuations, and what it resumes. */
  totalAmountMicros: string;
  /** The requests that carried on its work. They are not in `usage` and `amountMicros`. */
  continuations?: Continuation[];
  currency: string;
}

export interface SegmentError {
  code: string;
  message: string;
}

export interface SegmentView {
  index: number;
  /** Its string in an array `text`. */
  item?: number;
  status: 'pending' | 'processing' | 'done' | 'failed' | 'timed_out' | 'cancelled';
  source: string;
  result: string | null;
  /** It finished after the request closed. */
  late?: boolean;
  error?: SegmentError;
  attempts: number;
  /** The one that gave its result. */
  engine?: string;
  /** Its request has closed, but it may yet be done and billed. */
  running?: boolean;
  /** From the memory, or from the request that this one resumes. */
  reused?: boolean;
  /** The engine damaged its marks, so its formatting is plainer. */
  simplified?: boolean;
  /** It was in the target language already, and is free. */
  unchanged?: boolean;
  /** Its result is one of the account's corrections. */
  corrected?: boolean;
}

export interface RequestView<Text = string | string[]> extends RequestSummary {
  /** Shaped like the input. Null when partial, unless `fallback` is `source`. */
  text?: Text | null;
  /** Why a call of the reduce failed. */
  reduceError?: SegmentError;
  segments: SegmentView[];
}

export interface Estimate {
  engine: string;
  sourceLang: string | null;
  targetLang: string | null;
  segments: number;
  inputCharacters: number;
  /** In the account's memory, and not in `inputCharacters`. */
  reusedCharacters: number;
  amountMicros: string;
  currency: string;
  /** False if output or tokens have a price, whose counts are guessed, or with a reduce, which is left out. */
  exact: boolean;
}

export interface LanguagePair {
  /** `*` is any source. */
  source: string;
  target: string;
}

export interface Engine {
  name: string;
  type: string;
  /** Null for any languages. */
  pairs: LanguagePair[] | null;
  /** A request needs `targetLang`. */
  needsLanguages: boolean;
  /** Placeholders and URLs are hidden from it. */
  shield: boolean;
  /** What it takes besides the text. */
  features: ('instruction' | 'task' | 'context' | 'formality')[];
  /** A worker has served it in the last 15 s. */
  available: boolean;
  /** A request that names no engine goes to it. */
  default?: boolean;
}

export interface Totals extends Units {
  requests: number;
  amountMicros: string;
}

export interface DayTotals extends Totals {
  date: string;
}

export interface EngineTotals extends Totals {
  engine: string;
}

export interface KeyTotals extends Totals {
  keyId: string;
}

export interface AccountTotals extends Totals {
  accountId: string;
}

export interface TagTotals extends Totals {
  tag: string;
}

export interface UsageReport extends Totals {
  from: string;
  to: string;
  currency: string;
  monthlyCharacterLimit: number | null;
  /** The period is over and all of it is settled. */
  final: boolean;
  days: DayTotals[];
  engines: EngineTotals[];
  keys: KeyTotals[];
  accounts: AccountTotals[];
  /** The 1000 that cost the most. */
  tags: TagTotals[];
  /** There are more tags than those listed. */
  moreTags: boolean;
}

export interface QuotaReport {
  month: string;
  monthlyCharacterLimit: number | null;
  /** Billed, settled or not. */
  usedCharacters: number;
  /** Held for unfinished work. What is not billed comes back. */
  reservedCharacters: number;
  /** Null with no limit. */
  remainingCharacters: number | null;
  /** What engines read or wrote for the account, and was not billed. */
  overheadCharacters: number;
  monthlyAmountLimitMicros: string | null;
  /** Less what is reserved. Null unless the account is prepaid. */
  balanceMicros: string | null;
  /** The least that is left of the account's limits and the key's. Null with none. */
  remainingMicros: string | null;
  currency: string;
  resetsAt: string;
}

export interface Price {
  /** Millionths of the currency per million. */
  inputMicrosPerMillion: string;
  outputMicrosPerMillion: string;
  /** Added to the price of the characters. */
  inputMicrosPerMillionTokens: string;
  outputMicrosPerMillionTokens: string;
  /** For input characters from the account's memory. */
  reusedMicrosPerMillion: string;
  currency: string;
  engine: string;
}

export interface MeteringRecord extends Price, Units {
  /** From 1, without gaps. Only admins see it. */
  sequence?: number;
  requestId: string;
  accountId: string;
  keyId: string;
  tag: string | null;
  sourceLang: string | null;
  targetLang: string | null;
  outcome: 'completed' | 'cancelled';
  policy: 'done' | 'delivered';
  totalSegments: number;
  billedSegments: number;
  /** Billed segments that finished after the request had closed. */
  lateSegments: number;
  failedSegments: number;
  /** How many segments failed with each code. */
  errors: Record<string, number>;
  amountMicros: string;
  /** What it cost beyond a limit. Not in `amountMicros`. */
  waivedMicros: string;
  requestedAt: string;
  settledAt: string;
}

export interface Dictionary {
  sourceLang: string;
  targetLang: string;
  entryCount: number;
}

export interface GlossarySummary {
  id: string;
  name: string;
  /** New with every change. */
  version: string;
  sourceLang: string | null;
  targetLang: string | null;
  entryCount: number;
  /** DeepL's routes can give it several, or none. */
  dictionaries: Dictionary[];
  createdAt: string;
}

export interface GlossaryView extends GlossarySummary {
  entries: Entry[];
}

export interface SkippedRow {
  where: string;
  text: string;
  reason: string;
}

export interface SavedGlossary extends GlossarySummary {
  /** The first rows that are no entries. */
  skipped?: SkippedRow[];
  skippedCount?: number;
}

export interface GlossaryPreview {
  /** The first rows that are no entries. */
  skipped: SkippedRow[];
  skippedCount: number;
  entryCount: number;
  /** The first few. */
  entries: Entry[];
}

export interface CorrectionEntry {
  source: string;
  target: string;
  /** Of a plural form: the first that take it. */
  counts?: string;
}

export interface CorrectionsBody {
  sourceLang: string;
  targetLang: string;
  entries: CorrectionEntry[];
}

export interface SavedCorrections {
  /** The first rows that are no entries. */
  skipped: SkippedRow[];
  skippedCount: number;
  /** Sources that had no correction. */
  added: number;
  /** Sources that had one. */
  replaced: number;
}

export interface CorrectionView {
  source: string;
  target: string;
  /** Of a plural form: the first that take it. */
  counts?: string;
  id: string;
  sourceLang: string;
  targetLang: string;
  updatedAt: string;
}

export interface Account {
  id: string;
  name: string;
  monthlyCharacterLimit: number | null;
  monthlyAmountLimitMicros: string | null;
  /** It may spend only its balance: all credits, less all charges. */
  prepaid: boolean;
  requestsPerMinute: number | null;
  /** How long its billed results are kept for reuse. 0 for not at all. */
  memoryDays: number;
  /** Null for every engine. */
  engines: string[] | null;
  defaultEngine: string | null;
  /** Where its events go. Null for off. */
  webhookUrl: string | null;
  suspended: boolean;
  createdAt: string;
}

export interface SavedAccount extends Account {
  /** Shown this once, after a new `webhookUrl` or a rotation. */
  webhookSecret?: string;
}

export interface ApiKey {
  id: string;
  accountId: string;
  /** How the key begins, to tell it from others. */
  prefix: string;
  name: string | null;
  createdAt: string;
  revokedAt: string | null;
  expiresAt: string | null;
  /** Up to a minute behind. */
  lastUsedAt: string | null;
  monthlyAmountLimitMicros: string | null;
  /** The key whose limit it spends: itself, or the one that issued it. */
  limitKeyId: string | null;
  managesKeys: boolean;
}

export interface IssuedKey extends ApiKey {
  /** Shown this once; only its hash is stored. */
  key: string;
}

export interface AdminChange {
  id: string;
  action:
    | 'account.create'
    | 'account.change'
    | 'key.create'
    | 'key.revoke'
    | 'price.set'
    | 'price.delete'
    | 'adjustment.create'
    | 'engine.withdraw'
    | 'request.cancel'
    | 'glossary.create'
    | 'glossary.change'
    | 'glossary.delete'
    | 'memory.clear'
    | 'webhook.retry'
    | 'webhook.disable';
  accountId: string | null;
  /** What it concerned, and the values that it set. */
  details: Record<string, unknown>;
  /** The host and process id of the API node or the command. */
  process: string;
  createdAt: string;
}

export interface EffectivePrice extends Price {
  /** No price is set for the engine. */
  unpriced?: boolean;
  /** Its requests are refused until it has a price. */
  refused?: boolean;
}

export interface StatementLine extends EngineTotals {
  /** Millionths of the currency per million. */
  inputMicrosPerMillion: string;
  outputMicrosPerMillion: string;
  /** Added to the price of the characters. */
  inputMicrosPerMillionTokens: string;
  outputMicrosPerMillionTokens: string;
  /** For input characters from the account's memory. */
  reusedMicrosPerMillion: string;
  currency: string;
}

export interface Adjustment {
  id: string;
  accountId: string;
  /** A credit is negative. */
  amountMicros: string;
  currency: string;
  reason: string;
  requestId: string | null;
  /** It is on the statement of this UTC month. */
  createdAt: string;
}

export interface Statement {
  accountId: string;
  month: string;
  lines: StatementLine[];
  /** If it was asked for, and there is any. */
  unsettled?: Totals;
  adjustments: Adjustment[];
  /** Negative if the credits are larger. */
  amountMicros: string;
  currency: string;
  /** The month is over and all of it is settled, so nothing can change. */
  final: boolean;
}

export interface LastError {
  code: string;
  /** Of the upstream's reply. */
  status: number | null;
  at: string;
}

export interface EngineLoad {
  /** Segments that wait for a worker. */
  depth: number;
  /** The age of the oldest request that has such a segment. */
  oldestWaitMs: number;
  /** The largest share of its deadline that such a request has used. */
  deadlineUsed: number;
  /** Segments being worked on. */
  liveLeases: number;
  engine: string;
  /** Processes that serve it now. */
  workers: number;
  slots: number;
  /** A worker's last report, kept an hour. */
  lastSeenAt: string | null;
  pausedUntil: string | null;
  lastError: LastError | null;
  /** Calls that have failed since a worker's last success; the most of any. */
  failuresInARow: number;
  /** It is refused to accounts without a price of their own. */
  needsPrice: boolean;
  /** It is DEFAULT_ENGINE. */
  default: boolean;
}

export interface Process {
  /** Its host and process id. */
  name: string;
  role: 'worker' | 'settler';
  /** A silent one has not reported for 5 s, and did not stop cleanly. */
  state: 'running' | 'stopped' | 'silent';
  lastSeenAt: string;
  engines: string[];
}

export interface QueueReport {
  /** Segments that wait for a worker. */
  depth: number;
  /** The age of the oldest request that has such a segment. */
  oldestWaitMs: number;
  /** The largest share of its deadline that such a request has used. */
  deadlineUsed: number;
  /** Segments being worked on. */
  liveLeases: number;
  /** How long the oldest unsettled request is past its retention. */
  settlementLagMs: number;
  /** Requests that could not be settled. */
  failedSettlements: number;
  engines: EngineLoad[];
  /** Those that have reported in the last hour. */
  processes: Process[];
  /** The age of the oldest webhook event that is pending. */
  webhookLagMs: number;
  /** Webhook events that were given up. */
  failedWebhookEvents: number;
}

export interface ListPrice extends Price {
  costInputMicrosPerMillion: string;
  costOutputMicrosPerMillion: string;
  costInputMicrosPerMillionTokens: string;
  costOutputMicrosPerMillionTokens: string;
}

export interface EngineMargin extends EngineTotals {
  /** Of all calls, billed or not, at the cost prices. */
  costMicros: string;
  /** `amountMicros` less `costMicros`. */
  marginMicros: string;
  upstreamInputTokens: number;
  upstreamOutputTokens: number;
}

export interface AccountMargin extends AccountTotals {
  /** Of all calls, billed or not, at the cost prices. */
  costMicros: string;
  /** `amountMicros` less `costMicros`. */
  marginMicros: string;
  upstreamInputTokens: number;
  upstreamOutputTokens: number;
}

export interface AccountEngineMargin extends EngineMargin {
  accountId: string;
}

export interface AdminUsageReport extends Totals {
  from: string;
  to: string;
  currency: string;
  monthlyCharacterLimit: number | null;
  /** The period is over and all of it is settled. */
  final: boolean;
  days: DayTotals[];
  keys: KeyTotals[];
  /** The 1000 that cost the most. */
  tags: TagTotals[];
  /** There are more tags than those listed. */
  moreTags: boolean;
  /** Of all calls, billed or not, at the cost prices. */
  costMicros: string;
  /** `amountMicros` less `costMicros`. */
  marginMicros: string;
  upstreamInputTokens: number;
  upstreamOutputTokens: number;
  engines: EngineMargin[];
  accounts: AccountMargin[];
  accountEngines: AccountEngineMargin[];
}

export interface WebhookEvent {
  /** The `webhook-id` of every attempt. */
  id: string;
  accountId: string;
  type: 'request.closed' | 'quota.reached' | 'quota.low';
  /** As it is sent. */
  data: Record<string, unknown>;
  /** `failed` is given up. */
  status: 'pending' | 'delivered' | 'failed';
  /** Those begun, so one in flight counts. */
  attempts: number;
  /** Why the last failed attempt failed. */
  lastError: string | null;
  lastAttemptAt: string | null;
  /** Null unless it is pending. */
  nextAttemptAt: string | null;
  createdAt: string;
}
