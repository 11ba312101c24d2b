import { readFileSync } from 'node:fs';
import { connect, isIP, type Socket } from 'node:net';
import type { SslOptions } from 'mysql2';
import { Env, SetupError } from './env.js';

export interface DatabaseAddress {
  host: string;
  port: number;
  user: string;
  password: string;
  database: string;
  ssl?: SslOptions;
  stream?: () => Socket;
  /**
   * Without TLS, MySQL 8 needs this for an account's first login after each restart. Leaving it
   * off would work until the next restart, and then lock every process out.
   */
  allowPublicKeyRetrieval: true;
}

const FORM = 'mysql://user:password@host:3306/database';
const TLS_MODES = ['DISABLED', 'REQUIRED', 'VERIFY_CA', 'VERIFY_IDENTITY'] as const;
const TLS_OPTIONS = ['ssl-mode', 'ssl-ca', 'ssl-cert', 'ssl-key'];

/** No message here quotes the URL, since it holds a password. */
export function readDatabaseUrl(env: Env): DatabaseAddress {
  const text = env.required('DATABASE_URL', FORM);
  try {
    const url = new URL(text);
    if (!/^(mysql|mariadb):$/.test(url.protocol) || !url.hostname || url.pathname.length < 2) {
      throw new TypeError('incomplete');
    }
    const [host, port] = [url.hostname.replace(/^\[|\]$/g, ''), Number(url.port || 3306)];
    const ssl = readTls(url.searchParams);
    return {
      host,
      port,
      ssl,
      ...(ssl?.verifyIdentity && isIP(host) > 0 && { stream: () => socketTo(host, port) }),
      user: decodeURIComponent(url.username),
      password: decodeURIComponent(url.password),
      database: decodeURIComponent(url.pathname.slice(1)),

      allowPublicKeyRetrieval: true,
    };
  } catch (error) {
    if (error instanceof SetupError) throw new SetupError(`DATABASE_URL: ${error.message}`);
    throw new SetupError(`DATABASE_URL must look like ${FORM}, with the password percent-encoded`);
  }
}

/**
 * For an IP address, mysql2 gives TLS no name to check. Node then takes the socket's `_host`,
 * which it sets only for names, or else `localhost`.
 */
function socketTo(host: string, port: number): Socket {
  return Object.assign(connect({ host, port, noDelay: true, keepAlive: true }), { _host: host });
}

function readTls(query: URLSearchParams): SslOptions | undefined {
  const unknown = [...query.keys()].find((name) => !TLS_OPTIONS.includes(name));
  if (unknown !== undefined) {
    throw new SetupError(`"${unknown}" is not an option; use ${TLS_OPTIONS.join(', ')}`);
  }
  const mode =
    new Env({ 'ssl-mode': query.get('ssl-mode')?.toUpperCase() }).oneOf('ssl-mode', TLS_MODES) ??
    (query.size > 0 ? 'VERIFY_IDENTITY' : 'DISABLED');
  if (mode === 'DISABLED') return undefined;
  return {
    rejectUnauthorized: mode !== 'REQUIRED',
    verifyIdentity: mode === 'VERIFY_IDENTITY',
    ca: readPem(query, 'ssl-ca'),
    cert: readPem(query, 'ssl-cert'),
    key: readPem(query, 'ssl-key'),
  };
}

function readPem(query: URLSearchParams, name: string): string | undefined {
  const path = query.get(name);
  if (path === null) return undefined;
  try {
    return readFileSync(path, 'utf8');
  } catch {
    throw new SetupError(`${name} names a file that cannot be read: ${path}`);
  }
}
