import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Fanfold } from './client.js';
import { Form, type FormProps, type FormValues } from './form.js';
import { focusHeadingAbove } from './page.js';

const OnClose = createContext(() => {});

interface DialogButtonProps {
  label: string;
  /** What it acts on, for a screen reader, where each row has such a button. */
  subject?: string;
  class?: 'primary' | 'quiet';
  /** A `Dialog`, which starts anew each time that it opens. */
  children: ComponentChildren;
}

export function DialogButton({ label, subject, children, ...button }: DialogButtonProps): VNode {
  const [open, setOpen] = useState(false);
  const element = useRef<HTMLButtonElement>(null);
  // The button goes with the row that its dialog removed. The focus must stay near.
  useLayoutEffect(() => {
    const opener = element.current;
    return () => {
      if (opener === document.activeElement) focusHeadingAbove(opener);
    };
  }, []);
  return (
    <>
      <button
        {...button}
        ref={element}
        aria-label={subject && `${label} ${subject}`}
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        {label}
      </button>
      {open && <OnClose.Provider value={() => setOpen(false)}>{children}</OnClose.Provider>}
    </>
  );
}

interface DialogProps extends FormProps {
  title: string;
  /** Called after a failure too, since a change may have been made though its reply was lost. */
  reload?: () => void;
}

/** A modal form, which closes when it has acted. Without fields, it is a confirmation. */
export function Dialog({ title, act, reload, children, ...form }: DialogProps): VNode {
  const onClose = useContext(OnClose);
  const dialog = useRef<HTMLDialogElement>(null);
  const acting = useRef(false);
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);

  async function actAndClose(fanfold: Fanfold, values: FormValues): Promise<void> {
    acting.current = true;
    try {
      await act(fanfold, values);
    } finally {
      acting.current = false;
      reload?.();
    }
    dialog.current?.close();
  }

  /** Not while it acts: the outcome would have nowhere to be shown. */
  function cancel(event: Event): void {
    event.preventDefault();
    if (!acting.current) dialog.current?.close();
  }

  return (
    <dialog ref={dialog} class="card" aria-labelledby={titleId} onCancel={cancel} onClose={onClose}>
      <Form
        {...form}
        act={actAndClose}
        cancel={
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        }
      >
        <h3 id={titleId}>{title}</h3>
        {children}
      </Form>
    </dialog>
  );
}
