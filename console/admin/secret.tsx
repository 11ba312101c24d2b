import './admin.css';
import type { VNode } from 'preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { CopyButton } from '../shared/copy-button.js';
import { focusHeadingAbove } from '../shared/page.js';

/** A secret that the server gives only once. It is kept nowhere, so a reload asks first. */
export function Secret({
  label,
  value,
  onDone,
}: {
  label: string;
  value: string;
  onDone: () => void;
}): VNode {
  const input = useRef<HTMLInputElement>(null);
  const id = useId();

  useEffect(() => {
    input.current?.focus();
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', askFirst);
    return () => removeEventListener('beforeunload', askFirst);
  }, [value]);

  function done(): void {
    focusHeadingAbove(input.current);
    onDone();
  }

  return (
    <div class="secret stack">
      <label for={id}>
        <strong>{label}.</strong> Copy it now: it is shown only this once.
      </label>
      <div class="row">
        <input
          ref={input}
          id={id}
          value={value}
          readOnly
          onFocus={({ currentTarget }) => currentTarget.select()}
        />
        <CopyButton text={value} />
        <button onClick={done}>Done</button>
      </div>
    </div>
  );
}
