import { Store } from '../shared/store.js';
import { type Role, Session } from './session.js';

const ROLES: Role[] = ['customer', 'operator'];

/** Anything else cannot stand in a header. */
const PRINTABLE_ASCII = /^[!-~][ -~]*$/;

/** Who is signed in. The secrets are in session storage, which no other tab sees. */
class Sessions extends Store {
  readonly current = new Map<Role, Session>();
  /** The roles whose last secret was not accepted. */
  readonly refused = new Set<Role>();

  /** Follows the storage, which another page of this tab may have changed. */
  restore(): void {
    for (const role of ROLES) {
      const secret = sessionStorage.getItem(role) ?? undefined;
      if (secret === this.current.get(role)?.secret) continue;
      this.current.get(role)?.end();
      if (secret === undefined) this.current.delete(role);
      else this.current.set(role, new Session(role, secret, () => this.refuse(role)));
    }
    this.changed();
  }

  signIn(role: Role, secret: string): void {
    if (!PRINTABLE_ASCII.test(secret)) return this.refuse(role);
    if (secret !== sessionStorage.getItem(role)) erase(role);
    sessionStorage.setItem(role, secret);
    this.refused.delete(role);
    this.restore();
  }

  signOut(): void {
    ROLES.forEach(erase);
    this.refused.clear();
    this.restore();
  }

  private refuse(role: Role): void {
    erase(role);
    this.refused.add(role);
    this.restore();
  }
}

/** Removes the secret, and all that its session stored. */
function erase(role: Role): void {
  for (const name of Object.keys(sessionStorage)) {
    if (name.split('.')[0] === role) sessionStorage.removeItem(name);
  }
}

export const sessions = new Sessions();
