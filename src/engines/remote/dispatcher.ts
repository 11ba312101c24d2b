import { type Dispatcher, EnvHttpProxyAgent, Pool } from 'undici';
import { Env, SetupError } from '../../platform/settings/env.js';

/** Past the limit on connecting, the call's own signal is the only time limit. */
const TIMEOUTS = { connectTimeout: 10_000, headersTimeout: 0, bodyTimeout: 0 };

/** Keeps connections to `url` alive, through the proxy that the usual variables name, if any. */
export function dispatcherFor(url: URL, env: Env): Dispatcher {
  const [httpProxy, httpsProxy] = [readProxy(env, 'HTTP_PROXY'), readProxy(env, 'HTTPS_PROXY')];
  if (!httpProxy && !httpsProxy) return new Pool(url.origin, TIMEOUTS);
  const noProxy = env.string('no_proxy') ?? env.string('NO_PROXY') ?? '';
  // Many proxies open a tunnel only for TLS.
  return new EnvHttpProxyAgent({ httpProxy, httpsProxy, noProxy, proxyTunnel: false, ...TIMEOUTS });
}

/** A bad value is not repeated in the message, since it may hold a password. */
function readProxy(env: Env, name: string): string {
  const value = env.string(name.toLowerCase()) ?? env.string(name);
  if (value === undefined) return '';
  const url = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return url;
  throw new SetupError(`${name} must be an http or https URL, such as http://127.0.0.1:3128`);
}
