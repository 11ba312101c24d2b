import type { ComponentChildren, VNode } from 'preact';
import { explain, type FieldLabels } from './errors.js';

export function Notice({ children }: { children: ComponentChildren }): VNode {
  return (
    <p class="notice" role="alert">
      {children}
    </p>
  );
}

/** Shows an error in plain words, and nothing if there is none. */
export function ErrorNotice({ error, labels }: { error: unknown; labels?: FieldLabels }): VNode {
  return <>{error !== undefined && <Notice>{explain(error, labels)}</Notice>}</>;
}
