import type { VNode } from 'preact';
import { useState } from 'preact/hooks';

export function CopyButton({ text }: { text: string }): VNode {
  const [outcome, setOutcome] = useState<{ text: string; copied: boolean }>();
  const done = outcome?.text === text ? outcome : undefined;
  return (
    <button
      type="button"
      aria-live="polite"
      onClick={() => setOutcome({ text, copied: copy(text) })}
    >
      {done ? (done.copied ? 'Copied' : 'Not copied') : 'Copy'}
    </button>
  );
}

/** Browsers have no `navigator.clipboard` on a page that is served over plain HTTP. */
function copy(text: string): boolean {
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  }
  document.addEventListener('copy', fill);
  const copied = document.execCommand('copy');
  document.removeEventListener('copy', fill);
  return copied;
}
