import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Notice } from '../shared/notice.js';
import type { Role } from './session.js';
import { sessions } from './sessions.js';

const WORDS = {
  customer: {
    title: 'API key',
    help: 'Paste a key, or open the link that “npm start” prints. It is kept in this tab only.',
    refusal: 'That key was not accepted. It may be mistyped, expired or revoked.',
  },
  operator: {
    title: 'Admin token',
    help: 'This view is for operators. Paste the token from ADMIN_TOKEN, or from the file that “npm start” names.',
    refusal: 'That token was not accepted. It may be mistyped or replaced.',
  },
};

/** Asks for the secret that a view needs. */
export function Gate({ role }: { role: Role }): VNode {
  const { title, help, refusal } = WORDS[role];
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function submit(event: Event): void {
    event.preventDefault();
    sessions.signIn(role, input.current?.value.trim() ?? '');
  }

  return (
    <form class="card gate" onSubmit={submit}>
      <h2>
        <label for="secret" id="gate-title">
          {title}
        </label>
      </h2>
      <p class="muted" id="gate-help">
        {help}
      </p>
      <div class="row">
        <input
          ref={input}
          id="secret"
          type="password"
          autocomplete="off"
          required
          aria-describedby="gate-help"
        />
        <button class="primary">Continue</button>
      </div>
      {sessions.refused.has(role) && <Notice>{refusal}</Notice>}
    </form>
  );
}
