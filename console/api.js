/** The API key and the admin token last as long as the tab, and no other tab sees them. */
export const secrets = sessionStorage;

/** The server does not take the secret that `kind` names: `key` or `token`. */
export class Unauthorized extends Error {
  constructor(kind) {
    super(`That ${kind} was not accepted. It may be mistyped or revoked.`);
    this.kind = kind;
  }
}

function unreachable(error) {
  if (error.name === 'AbortError') throw error;
  throw new Error('The connection to Fanfold failed. Check that it is running.');
}

/** Resolves to a successful reply. Any other becomes an error with a message for the user. */
export async function call(path, { headers, ...options } = {}) {
  const kind = path.startsWith('admin/') ? 'token' : 'key';
  const secret = secrets.getItem(kind) ?? '';
  if (!/^[ -~]+$/.test(secret)) throw new Unauthorized(kind);
  const reply = await fetch(`v1/${path}`, {
    ...options,
    headers: { ...headers, Authorization: `Bearer ${secret}` },
    cache: 'no-store',
  }).catch(unreachable);
  if (reply.ok) return reply;
  if (reply.status === 401) throw new Unauthorized(kind);
  const problem = await reply.json().catch(() => null);
  throw new Error(problem?.detail ?? `The server answered with status ${reply.status}.`);
}

export async function read(path, signal) {
  return (await call(path, { signal })).json().catch(unreachable);
}

/** The events of a reply, as `[name, data]`. EventSource can send neither a body nor a key. */
export async function* eventsOf(reply) {
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  let [name, unended] = ['', ''];
  for (;;) {
    const { done, value } = await reader.read().catch(unreachable);
    if (done) return;
    const lines = value.split('\n');
    lines[0] = unended + lines[0];
    unended = lines.pop();
    for (const line of lines) {
      if (line.startsWith('event: ')) name = line.slice('event: '.length);
      if (line.startsWith('data: ')) yield [name, JSON.parse(line.slice('data: '.length))];
    }
  }
}
