import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { AuthenticationError, type ClientOptions, Fanfold } from '../shared/client.js';

/** A customer signs in with an API key, and an operator with the admin token. */
export type Role = 'customer' | 'operator';

/** All that belongs to one key or token. It ends when that is replaced, refused or signed out. */
export class Session {
  /** Tries each call once, so that a view can say at once what is wrong. */
  readonly fanfold: Fanfold;
  private readonly ending = new AbortController();
  /** Aborted when the session ends. */
  readonly signal = this.ending.signal;

  constructor(
    readonly role: Role,
    readonly secret: string,
    private readonly onRefused: () => void,
  ) {
    this.fanfold = this.connect({ retryForMs: 0 });
  }

  /** A client with retries of its own. */
  connect(options: Omit<ClientOptions, 'url' | 'key'>): Fanfold {
    return new Fanfold({ ...options, url: new URL('.', location.href).href, key: this.secret });
  }

  /** Takes every error of a call, and signs out if the secret was refused. The hooks call it. */
  report(error: unknown): void {
    if (error instanceof AuthenticationError && !this.signal.aborted) this.onRefused();
  }

  /** Reads what `store` kept. That outlasts a reload, but not the session or the tab. */
  restore<T>(name: string): T | undefined {
    const json = sessionStorage.getItem(`${this.role}.${name}`);
    return json === null ? undefined : (JSON.parse(json) as T);
  }

  store(name: string, value: unknown): void {
    if (this.signal.aborted) return;
    try {
      sessionStorage.setItem(`${this.role}.${name}`, JSON.stringify(value));
    } catch {
      // The storage is full. An older value must not come back in place of this one.
      sessionStorage.removeItem(`${this.role}.${name}`);
    }
  }

  end(): void {
    this.ending.abort();
  }
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  const session = useContext(SessionContext);
  if (!session) throw new Error('Only a view has a session.');
  return session;
}
