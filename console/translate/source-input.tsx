import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Format } from '../shared/client.js';
import { plural } from '../shared/format.js';
import type { ChosenFile, Draft } from './draft.js';
import { FORMAT_NAMES, FORMATS } from './formats.js';
import { SAMPLE } from './sample.js';

/** The text or the files to translate. While there are files, the text waits unseen. */
export function SourceInput({ draft }: { draft: Draft }): VNode {
  const { files, fields } = draft;
  const picker = useRef<HTMLInputElement>(null);
  const chooser = useRef<HTMLButtonElement>(null);
  const isDragging = useFileDrop(draft);

  function takePicked(input: HTMLInputElement): void {
    void draft.addFiles([...(input.files ?? [])]);
    input.value = '';
  }

  function remove(...removed: ChosenFile[]): void {
    for (const chosen of removed) draft.removeFile(chosen);
    chooser.current?.focus();
  }

  function addSample(): void {
    if (fields.text.includes(SAMPLE)) return;
    draft.edit({ text: fields.text === '' ? SAMPLE : `${fields.text}\n\n${SAMPLE}` });
  }

  return (
    <div id="source-input" class={isDragging ? 'dragging' : undefined}>
      {files.length === 0 ? (
        <textarea
          id="text"
          dir="auto"
          required
          spellcheck={false}
          aria-label="Text"
          placeholder="Paste text here, or drop files: documents, pages, subtitles or catalogues."
          value={fields.text}
          onInput={({ currentTarget }) => draft.edit({ text: currentTarget.value })}
        />
      ) : (
        <ul id="files" aria-label="Files">
          {files.map((chosen) => (
            <FileRow
              key={chosen}
              chosen={chosen}
              onFormat={(format) => draft.setFormat(chosen, format)}
              onRemove={() => remove(chosen)}
            />
          ))}
        </ul>
      )}
      <div class="row">
        <button ref={chooser} type="button" class="quiet" onClick={() => picker.current?.click()}>
          {files.length === 0 ? 'Choose files' : 'Add files'}
        </button>
        <button
          type="button"
          class="quiet"
          onClick={files.length === 0 ? addSample : () => remove(...files)}
        >
          {files.length === 0 ? 'Use a sample' : 'Remove all'}
        </button>
        <input
          ref={picker}
          id="picker"
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => takePicked(currentTarget)}
        />
      </div>
    </div>
  );
}

interface FileRowProps {
  chosen: ChosenFile;
  onFormat: (format: Format) => void;
  onRemove: () => void;
}

function FileRow({ chosen: { file, format }, onFormat, onRemove }: FileRowProps): VNode {
  return (
    <li>
      <div>
        <strong class="file-name" dir="auto">
          {file.name}
        </strong>
        <small class="muted">
          {format ? plural(file.size, 'byte') : 'Not a known kind of file'}
        </small>
      </div>
      <select
        required
        aria-label={`Format of ${file.name}`}
        value={format ?? ''}
        onChange={({ currentTarget }) => onFormat(currentTarget.value as Format)}
      >
        {!format && <option value="">Format…</option>}
        {FORMAT_NAMES.map((name) => (
          <option key={name} value={name}>
            {FORMATS[name].label}
          </option>
        ))}
      </select>
      <button type="button" aria-label={`Remove ${file.name}`} onClick={onRemove}>
        ✕
      </button>
    </li>
  );
}

/** The whole window takes files: one that missed would replace the page. True during a drag. */
function useFileDrop(draft: Draft): boolean {
  const [isDragging, setDragging] = useState(false);
  useEffect(() => {
    const leaving = new AbortController();
    function handle(event: DragEvent): void {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover');
      if (event.type === 'drop') void draft.addFiles([...event.dataTransfer.files]);
    }
    for (const type of ['dragover', 'dragleave', 'drop'] as const) {
      addEventListener(type, handle, { signal: leaving.signal });
    }
    return () => leaving.abort();
  }, [draft]);
  return isDragging;
}
