"""Written by `npm run api-types` from the OpenAPI document. Do not edit."""

from typing import Any, Generic, Literal

from typing_extensions import NotRequired, ReadOnly, TypedDict, TypeVar

Text = TypeVar("Text", bound=str | list[str], default=str | list[str])
Format = Literal["text", "html", "markdown", "mdx", "srt", "vtt", "json", "yaml", "po", "xliff", "xml", "android", "strings", "xcstrings", "properties", "resx", "csv", "jsonl", "docx", "pptx", "xlsx", "odt", "epub", "pdf"]
Fallback = Literal["none", "source"]
RequestStatus = Literal["active", "completed", "cancelled"]
Reason = Literal["no_worker", "engine_paused", "backlog", "slow_engine", "budget", "failed_segments", "cancelled", "continued", "not_reduced"]


class Units(TypedDict):
    inputCharacters: int
    outputCharacters: int
    reusedCharacters: int
    inputTokens: int
    outputTokens: int


class Entry(TypedDict):
    source: str
    target: str


class GlossaryBody(TypedDict):
    sourceLang: NotRequired[str]
    targetLang: NotRequired[str]
    name: NotRequired[str]
    entries: NotRequired[list[Entry]]


class ResumeFields(TypedDict):
    engine: NotRequired[str]
    """By default, the first available one that takes the languages."""
    backupEngine: NotRequired[str | None]
    """Takes what `engine` cannot finish in time. By default, the operator's choice. Null for none."""
    maxAmountMicros: NotRequired[str]
    """The most that it is billed, with its continuations. It runs the first segments that fit."""
    deadlineMs: NotRequired[int]
    """At most 300000 for a caller that waits. An hour by default for one that does not."""
    retentionMs: NotRequired[int]
    """How long it stays readable once it has closed."""
    fallback: NotRequired[Fallback]
    """With `source`, the unfinished parts of `text` stay as they came. That is the default for a task on rows."""
    whenBusy: NotRequired[Literal["queue", "refuse"]]
    """With `refuse`, a request that the work ahead would make late gets a 503."""


class NewRequest(ResumeFields, Generic[Text]):
    format: NotRequired[Format]
    sourceLang: NotRequired[str]
    """Detected if left out."""
    targetLang: NotRequired[str]
    """`http` and `module` engines need no languages."""
    instruction: NotRequired[str]
    """Guides the translation. Without `targetLang`, it is the task."""
    context: NotRequired[str]
    """Informs the work, if the engine takes it. Not translated."""
    schema: NotRequired[dict[str, Any]]
    """A JSON Schema that each of a task's answers must fit."""
    reduce: NotRequired[str]
    """An instruction that combines a task's answers into one `text`."""
    columns: NotRequired[list[str]]
    """For `csv` and `jsonl`: the cells to translate, or those that a task reads. In a query, a comma list."""
    formality: NotRequired[Literal["more", "less"]]
    params: NotRequired[dict[str, Any]]
    """Passed to the engine."""
    maxSegmentCharacters: NotRequired[int]
    newlines: NotRequired[Literal["split", "join", "auto"]]
    """Whether a line end ends a segment (`split`), never does (`join`), or does unless the line was plainly wrapped (`auto`)."""
    pack: NotRequired[Literal["paragraph", "document"]]
    """With `document`, a segment of plain text is filled across lines and paragraphs."""
    frontMatter: NotRequired[list[str]]
    """The keys of front matter to translate. In a query, a comma list."""
    anchors: NotRequired[Literal["none", "html", "attribute"]]
    """How a translated heading keeps its old id. Without it, those that the page links to keep theirs, as `html`."""
    damagedMarks: NotRequired[Literal["fail", "simplify"]]
    """With `simplify`, the default for Office files, e-books and PDF, the last attempt is kept in plainer formatting."""
    keep: NotRequired[list[str]]
    """Terms that stay as they are. In a query, a comma list."""
    glossaryId: NotRequired[str]
    """Its source language is the default `sourceLang`."""
    memory: NotRequired[bool]
    """With false, the account's memory is not read or written."""
    tag: NotRequired[str]
    """Goes into its record, and usage has a total for each."""
    text: NotRequired[Text]
    """Split, processed and put together again."""
    segments: NotRequired[list[str]]
    """Instead of `text`: each goes to the engine as it is."""
    only: NotRequired[list[list[int]]]
    """Ranges of `text`, as `[start, end]` in UTF-16 units. Only the paragraphs and strings that they touch are processed and billed."""


class Counts(TypedDict):
    total: int
    done: int
    failed: int
    timedOut: int
    cancelled: int


class Usage(Units):
    estimatedTokens: NotRequired[bool]
    """The engine gave no counts, so tokens are estimated."""


class Continuation(TypedDict):
    id: str
    """The `requestId` of its own record."""
    step: Literal["backup", "reduce"]
    engine: str
    usage: Usage
    amountMicros: str


class RequestSummary(TypedDict):
    id: str
    status: RequestStatus
    partial: bool
    """Some segment is not done, or a reduce is not."""
    reason: Reason | None
    """Why it closed partial."""
    resumedFrom: NotRequired[str]
    tag: NotRequired[str]
    engine: str
    sourceLang: str | None
    targetLang: str | None
    createdAt: str
    deadlineAt: str
    expiresAt: str | None
    """The earliest settlement, once closed."""
    skippedPages: NotRequired[list[int]]
    """The pages of a PDF that stay as they are, being scans or having no usable encoding."""
    counts: Counts
    usage: Usage
    """Of the segments that are done now."""
    amountMicros: str
    """What `usage` costs at the prices of admission, less any waiver."""
    totalAmountMicros: str
    """With its continuations, and what it resumes."""
    continuations: NotRequired[list[Continuation]]
    """The requests that carried on its work. They are not in `usage` and `amountMicros`."""
    currency: str


class SegmentError(TypedDict):
    code: str
    message: str


class SegmentView(TypedDict):
    index: int
    item: NotRequired[int]
    """Its string in an array `text`."""
    status: Literal["pending", "processing", "done", "failed", "timed_out", "cancelled"]
    source: str
    result: str | None
    late: NotRequired[bool]
    """It finished after the request closed."""
    error: NotRequired[SegmentError]
    attempts: int
    engine: NotRequired[str]
    """The one that gave its result."""
    running: NotRequired[bool]
    """Its request has closed, but it may yet be done and billed."""
    reused: NotRequired[bool]
    """From the memory, or from the request that this one resumes."""
    simplified: NotRequired[bool]
    """The engine damaged its marks, so its formatting is plainer."""
    unchanged: NotRequired[bool]
    """It was in the target language already, and is free."""
    corrected: NotRequired[bool]
    """Its result is one of the account's corrections."""


class RequestView(RequestSummary, Generic[Text]):
    text: NotRequired[ReadOnly[Text | None]]
    """Shaped like the input. Null when partial, unless `fallback` is `source`."""
    reduceError: NotRequired[SegmentError]
    """Why a call of the reduce failed."""
    segments: list[SegmentView]


class Estimate(TypedDict):
    engine: str
    sourceLang: str | None
    targetLang: str | None
    segments: int
    inputCharacters: int
    reusedCharacters: int
    """In the account's memory, and not in `inputCharacters`."""
    amountMicros: str
    currency: str
    exact: bool
    """False if output or tokens have a price, whose counts are guessed, or with a reduce, which is left out."""


class LanguagePair(TypedDict):
    source: str
    """`*` is any source."""
    target: str


class Engine(TypedDict):
    name: str
    type: str
    pairs: list[LanguagePair] | None
    """Null for any languages."""
    needsLanguages: bool
    """A request needs `targetLang`."""
    shield: bool
    """Placeholders and URLs are hidden from it."""
    features: list[Literal["instruction", "task", "context", "formality"]]
    """What it takes besides the text."""
    available: bool
    """A worker has served it in the last 15 s."""
    default: NotRequired[bool]
    """A request that names no engine goes to it."""


class Totals(Units):
    requests: int
    amountMicros: str


class DayTotals(Totals):
    date: str


class EngineTotals(Totals):
    engine: str


class KeyTotals(Totals):
    keyId: str


class AccountTotals(Totals):
    accountId: str


class TagTotals(Totals):
    tag: str


_UsageReport_from = TypedDict("_UsageReport_from", {"from": str})


class UsageReport(Totals, _UsageReport_from):
    to: str
    currency: str
    monthlyCharacterLimit: int | None
    final: bool
    """The period is over and all of it is settled."""
    days: list[DayTotals]
    engines: list[EngineTotals]
    keys: list[KeyTotals]
    accounts: list[AccountTotals]
    tags: list[TagTotals]
    """The 1000 that cost the most."""
    moreTags: bool
    """There are more tags than those listed."""


class QuotaReport(TypedDict):
    month: str
    monthlyCharacterLimit: int | None
    usedCharacters: int
    """Billed, settled or not."""
    reservedCharacters: int
    """Held for unfinished work. What is not billed comes back."""
    remainingCharacters: int | None
    """Null with no limit."""
    overheadCharacters: int
    """What engines read or wrote for the account, and was not billed."""
    monthlyAmountLimitMicros: str | None
    balanceMicros: str | None
    """Less what is reserved. Null unless the account is prepaid."""
    remainingMicros: str | None
    """The least that is left of the account's limits and the key's. Null with none."""
    currency: str
    resetsAt: str


class Price(TypedDict):
    inputMicrosPerMillion: str
    """Millionths of the currency per million."""
    outputMicrosPerMillion: str
    inputMicrosPerMillionTokens: str
    """Added to the price of the characters."""
    outputMicrosPerMillionTokens: str
    reusedMicrosPerMillion: str
    """For input characters from the account's memory."""
    currency: str
    engine: str


class MeteringRecord(Price, Units):
    sequence: NotRequired[int]
    """From 1, without gaps. Only admins see it."""
    requestId: str
    accountId: str
    keyId: str
    tag: str | None
    sourceLang: str | None
    targetLang: str | None
    outcome: Literal["completed", "cancelled"]
    policy: Literal["done", "delivered"]
    totalSegments: int
    billedSegments: int
    lateSegments: int
    """Billed segments that finished after the request had closed."""
    failedSegments: int
    errors: dict[str, int]
    """How many segments failed with each code."""
    amountMicros: str
    waivedMicros: str
    """What it cost beyond a limit. Not in `amountMicros`."""
    requestedAt: str
    settledAt: str


class Dictionary(TypedDict):
    sourceLang: str
    targetLang: str
    entryCount: int


class GlossarySummary(TypedDict):
    id: str
    name: str
    version: str
    """New with every change."""
    sourceLang: str | None
    targetLang: str | None
    entryCount: int
    dictionaries: list[Dictionary]
    """DeepL's routes can give it several, or none."""
    createdAt: str


class GlossaryView(GlossarySummary):
    entries: list[Entry]


class SkippedRow(TypedDict):
    where: str
    text: str
    reason: str


class SavedGlossary(GlossarySummary):
    skipped: NotRequired[list[SkippedRow]]
    """The first rows that are no entries."""
    skippedCount: NotRequired[int]


class GlossaryPreview(TypedDict):
    skipped: list[SkippedRow]
    """The first rows that are no entries."""
    skippedCount: int
    entryCount: int
    entries: list[Entry]
    """The first few."""


class CorrectionEntry(TypedDict):
    source: str
    target: str
    counts: NotRequired[str]
    """Of a plural form: the first that take it."""


class CorrectionsBody(TypedDict):
    sourceLang: str
    targetLang: str
    entries: list[CorrectionEntry]


class SavedCorrections(TypedDict):
    skipped: list[SkippedRow]
    """The first rows that are no entries."""
    skippedCount: int
    added: int
    """Sources that had no correction."""
    replaced: int
    """Sources that had one."""


class CorrectionView(TypedDict):
    source: str
    target: str
    counts: NotRequired[str]
    """Of a plural form: the first that take it."""
    id: str
    sourceLang: str
    targetLang: str
    updatedAt: str
