import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Format, GlossarySummary } from '../shared/client.js';
import { ErrorNotice, Notice } from '../shared/notice.js';
import { useStore } from '../shared/store.js';
import { useAction } from '../shared/use-action.js';
import { choicesOf, type OfferedEngine, type Option } from './choices.js';
import { ColumnPicker } from './column-picker.js';
import type { Draft } from './draft.js';
import { FORMAT_NAMES, FORMATS } from './formats.js';
import { isSameOrder, type Order, ordersOf } from './order.js';
import type { Runs } from './runs.js';
import { Select } from './select.js';
import { SourceInput } from './source-input.js';
import { TaskFields } from './task-fields.js';

const DEADLINES: Option[] = [
  ['100', '0.1 seconds'],
  ['500', '0.5 seconds'],
  ['2000', '2 seconds'],
  ['5000', '5 seconds'],
  ['30000', '30 seconds'],
  ['300000', '5 minutes'],
  ['3600000', '1 hour'],
  ['86400000', '24 hours'],
];

const TEXT_FORMATS = FORMAT_NAMES.filter((name) => !FORMATS[name].binary).map((name): Option => [
  name,
  FORMATS[name].label,
]);

interface Props {
  draft: Draft;
  runs: Runs;
  engines: OfferedEngine[];
  glossaries: GlossarySummary[];
  onSent: () => void;
  /** The engines or glossaries have changed on the server. */
  onOutdated: () => void;
}

export function OrderForm({ draft, runs, engines, glossaries, onSent, onOutdated }: Props): VNode {
  const { fields, files } = useStore(draft);
  const choices = choicesOf(fields, engines, glossaries);
  const orders = ordersOf(draft, choices);
  const [repeated, setRepeated] = useState<Order[]>([]);
  const skipped = orders.filter((order) => repeated.some((other) => isSameOrder(order, other)));
  const hasPlainText = (files.length > 0 ? files : [fields]).some(
    ({ format }) => format === 'text',
  );
  const withRows = orders.find(({ input, options }) => options.columns && input !== '');
  const verb = choices.isTask ? 'Run' : 'Translate';
  const canSend = engines.length > 0 && choices.obstacle === undefined;

  const send = useAction(async (fanfold, chosen: Order[], anew: boolean) => {
    setRepeated([]);
    if (files.length === 0 && fields.text.trim() === '') throw new Error('The text is blank.');
    if (withRows?.options.columns?.length === 0) throw new Error('Choose at least one column.');
    // The page's list can be seconds old, and the glossary's version decides what is the same work.
    const id = choices.glossaryId.value;
    const latest = id === '' ? glossaries : await fanfold.glossaries.list();
    if (choicesOf(fields, engines, latest).obstacle) return onOutdated();
    const glossaryVersion = latest.find((glossary) => glossary.id === id)?.version;
    const doneAlready = await runs.send(chosen, { glossaryVersion, anew });
    setRepeated(doneAlready);
    // On a phone, going to the result would hide the notice that it was not billed again.
    if (doneAlready.length === 0) onSent();
  });

  function submit(event: Event): void {
    event.preventDefault();
    if (canSend) send.run(orders, false);
  }

  return (
    <form
      class="card"
      id="order"
      aria-label="What to translate"
      onSubmit={submit}
      onKeyDown={submitOnCtrlEnter}
    >
      <div class="fields">
        <Select
          id="source"
          label="From"
          {...choices.sourceLang}
          onChange={(sourceLang) => draft.edit({ sourceLang })}
        />
        <Select
          id="target"
          label="To"
          {...choices.targetLang}
          onChange={(targetLang) => draft.edit({ targetLang })}
        />
        <Select
          id="engine"
          label="Engine"
          {...choices.engine}
          onChange={(engine) => draft.edit({ engine })}
        />
        <Select
          id="deadline"
          label="Deadline"
          options={DEADLINES}
          value={fields.deadlineMs}
          onChange={(deadlineMs) => draft.edit({ deadlineMs })}
        />
      </div>
      <SourceInput draft={draft} />
      {withRows && <ColumnPicker draft={draft} order={withRows} />}
      {choices.takesInstruction && (
        <div class="field">
          <label for="instruction">{choices.isTask ? 'Task' : 'Instruction (optional)'}</label>
          <textarea
            id="instruction"
            dir="auto"
            rows={2}
            required={choices.isTask}
            placeholder={choices.isTask ? 'Summarise this in one sentence.' : 'Use a formal tone.'}
            value={fields.instruction}
            onInput={({ currentTarget }) => draft.edit({ instruction: currentTarget.value })}
          />
        </div>
      )}
      {choices.takesInstruction && choices.targetLang.value === '' && <TaskFields draft={draft} />}
      <div class="fields">
        <Select
          id="glossary"
          label="Glossary"
          {...choices.glossaryId}
          onChange={(glossaryId) => draft.edit({ glossaryId })}
        />
        <div class="field">
          <label for="tag">Tag (optional)</label>
          <input
            id="tag"
            autocomplete="off"
            placeholder="Shown in Usage"
            value={fields.tag}
            onInput={({ currentTarget }) => draft.edit({ tag: currentTarget.value })}
          />
        </div>
      </div>
      {hasPlainText && (
        <label class="check">
          <input
            type="checkbox"
            checked={fields.joinLines}
            onChange={({ currentTarget }) => draft.edit({ joinLines: currentTarget.checked })}
          />
          Join wrapped lines into whole sentences
        </label>
      )}
      {choices.obstacle ? <Notice>{choices.obstacle}</Notice> : <ErrorNotice error={send.error} />}
      <div class="fields send">
        {files.length === 0 && (
          <Select
            id="format"
            label="Format"
            options={TEXT_FORMATS}
            value={fields.format}
            onChange={(format) => draft.edit({ format: format as Format })}
          />
        )}
        <button
          class="primary"
          title="Ctrl+Enter"
          disabled={!canSend}
          aria-disabled={send.busy}
          onClick={ignoreSecondClick}
        >
          {files.length > 1 ? `${verb} ${files.length} files` : verb}
        </button>
      </div>
      <p id="repeated" class="muted" aria-live="polite">
        {skipped.length > 0 && (
          <>
            {skipped.length === orders.length ? 'This was' : `${skipped.length} of these were`} done
            already, and not billed again.{' '}
            <button type="button" class="quiet" onClick={() => send.run(skipped, true)}>
              Do it again
            </button>
          </>
        )}
      </p>
    </form>
  );
}

function submitOnCtrlEnter(event: KeyboardEvent & { currentTarget: HTMLFormElement }): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat) event.currentTarget.requestSubmit();
}

/** After a very short deadline, the second click of a double click would finish the rest. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}
