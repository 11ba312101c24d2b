import { useRef, useState } from 'preact/hooks';
import { useSession } from '../shell/session.js';
import type { Fanfold } from './client.js';

export interface Action<Args extends unknown[]> {
  /** Does nothing while an earlier call is under way, so a double click acts once. */
  run: (...args: Args) => void;
  busy: boolean;
  /** Why the last call failed, if it did. */
  error: unknown;
}

/** Something that a button or a form does. */
export function useAction<Args extends unknown[] = []>(
  act: (fanfold: Fanfold, ...args: Args) => Promise<unknown>,
): Action<Args> {
  const session = useSession();
  // Unlike state, a ref is up to date before the next render.
  const running = useRef(false);
  const [state, setState] = useState({ busy: false, error: undefined as unknown });

  async function run(...args: Args): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true, error: undefined });
    try {
      await act(session.fanfold, ...args);
      setState({ busy: false, error: undefined });
    } catch (error) {
      session.report(error);
      setState({ busy: false, error });
    } finally {
      running.current = false;
    }
  }

  return { ...state, run: (...args) => void run(...args) };
}
