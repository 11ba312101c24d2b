import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { type Fanfold, type RequestSummary, SettledError } from '../shared/client.js';
import { CopyButton } from '../shared/copy-button.js';
import { Notice } from '../shared/notice.js';
import { useDownload } from '../shared/use-download.js';
import { explainFailure } from './explain.js';
import { extensionOf, extensionOfType } from './formats.js';
import type { Run } from './run.js';
import { SegmentGrid } from './segment-grid.js';
import { SegmentList } from './segment-list.js';

/** A run's grid, beside its segments or its whole result. */
export function RunOutput({ run, request }: { run: Run; request: RequestSummary }): VNode {
  const { segments, text, hasResult } = run;
  const [selected, setSelected] = useState(-1);
  const [wantsWhole, setWantsWhole] = useState<boolean>();
  const showsWhole = text !== undefined && (wantsWhole ?? !request.partial);
  const hasOutput = hasResult && (request.counts.done > 0 || !request.partial);
  const language = request.targetLang ?? undefined;
  const download = useDownload((fanfold) => fileOf(fanfold, run, request));

  function select(index: number): void {
    setSelected(index);
    setWantsWhole(false);
  }

  function selectNextUnfinished(): void {
    const after = (start: number): number =>
      segments.findIndex((segment, index) => index > start && segment?.status !== 'done');
    select(after(selected) === -1 ? after(-1) : after(selected));
  }

  return (
    <div id="output">
      <div class="map">
        {segments.length > 0 && (
          <SegmentGrid segments={segments} selected={selected} onSelect={select} />
        )}
        {hasResult && request.partial && (
          <button class="quiet" onClick={selectNextUnfinished}>
            Next unfinished
          </button>
        )}
      </div>
      <div class="pane">
        {hasOutput && (
          <div class="row">
            {text !== undefined && (
              <div class="switch" role="group" aria-label="Show">
                <button aria-pressed={showsWhole} onClick={() => setWantsWhole(true)}>
                  Whole result
                </button>
                <button aria-pressed={!showsWhole} onClick={() => setWantsWhole(false)}>
                  Segments
                </button>
              </div>
            )}
            {text !== undefined && <CopyButton text={text} />}
            <button aria-disabled={download.busy} onClick={() => download.run()}>
              Download
            </button>
          </div>
        )}
        {download.error !== undefined && <Notice>{explainFailure(download.error)}</Notice>}
        {showsWhole ? (
          <div id="whole" tabIndex={0} role="region" aria-label="Whole result" lang={language}>
            {text}
          </div>
        ) : (
          <SegmentList segments={segments} selected={selected} language={language} />
        )}
      </div>
    </div>
  );
}

/** Named after its source, such as `guide.es.md`, or `guide.es.partial.md` if parts are missing. */
async function fileOf(
  fanfold: Fanfold,
  run: Run,
  request: RequestSummary,
): Promise<{ blob: Blob; name: string }> {
  const blob = await fanfold.file(request.id, { fallback: 'source' }).catch((error) => {
    // The server has deleted it, but the page still has what was paid for.
    if (error instanceof SettledError && run.text !== undefined)
      return new Blob([run.text], { type: 'text/plain' });
    throw error;
  });
  const source = run.isFile && run.name ? run.name : `text${extensionOfType(blob.type)}`;
  const extension = extensionOf(source);
  const stem = source.slice(0, source.length - extension.length);
  const suffix = `.${request.targetLang ?? request.engine}${request.partial ? '.partial' : ''}`;
  return { blob, name: stem + suffix + extension };
}
