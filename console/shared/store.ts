import { useLayoutEffect, useReducer } from 'preact/hooks';

/** State that lives outside the components. They follow it with `useStore`. */
export class Store {
  private readonly listeners = new Set<() => void>();

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Renders the component again whenever the store changes. */
export function useStore<T extends Store>(store: T): T {
  const [, rerender] = useReducer<number, void>((renders) => renders + 1, 0);
  useLayoutEffect(() => store.subscribe(rerender), [store]);
  return store;
}
