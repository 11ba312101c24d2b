import { type DatabaseAddress, readDatabaseUrl } from './database-url.js';
import { Env, SetupError } from './env.js';
import type { Environment } from './environment.js';

const ROLES = ['api', 'worker', 'settler'] as const;
export type Role = (typeof ROLES)[number];

const LOG_LEVELS = ['debug', 'info', 'warn', 'error'] as const;

/** A waiter polls every 500 ms at worst, and must get to read its request before it is settled. */
const MIN_RETENTION_MS = 1000;

/** Every setting but the engines' own. `.env.example` explains each. */
export class Settings {
  readonly env: Env;
  readonly roles: ReadonlySet<Role>;
  readonly database: DatabaseAddress;
  readonly databasePoolSize: number;
  readonly migrateOnStart: boolean;
  readonly host: string;
  readonly port: number;
  readonly opsPort: number | undefined;
  readonly adminToken: string | undefined;
  readonly metricsToken: string | undefined;
  readonly defaultEngine: string | undefined;
  readonly leaseMs: number;
  readonly segmentTimeoutMs: number;
  readonly maxAttempts: number;
  readonly retentionMs: number;
  readonly asyncRetentionMs: number;
  readonly maxBacklog: number;
  readonly maxWaiters: number;
  readonly compatDeadlineMs: number;
  readonly compatAllowedOrigins: string[];
  readonly currency: string;
  readonly shutdownGraceMs: number;
  readonly logLevel: (typeof LOG_LEVELS)[number];

  constructor(environment: Environment) {
    const env = (this.env = new Env(environment));
    this.roles = readRoles(env);
    this.databasePoolSize = env.integer('DATABASE_POOL_SIZE', 2, 1000) ?? 10;
    this.migrateOnStart = env.boolean('MIGRATE_ON_START') ?? true;
    ({ host: this.host, port: this.port } = readAddress(env));
    this.opsPort = env.integer('OPS_PORT', 0, 65_535);
    this.adminToken = env.string('ADMIN_TOKEN');
    this.metricsToken = env.string('METRICS_TOKEN');
    this.defaultEngine = env.string('DEFAULT_ENGINE')?.toLowerCase();
    this.leaseMs = env.integer('LEASE_MS', 100) ?? 10_000;
    this.segmentTimeoutMs = env.integer('SEGMENT_TIMEOUT_MS', 1) ?? 120_000;
    this.maxAttempts = env.integer('MAX_ATTEMPTS', 1, 100) ?? 3;
    this.retentionMs = env.integer('RETENTION_MS', MIN_RETENTION_MS) ?? 60_000;
    this.asyncRetentionMs = env.integer('ASYNC_RETENTION_MS', MIN_RETENTION_MS) ?? 3_600_000;
    this.maxBacklog = env.integer('MAX_BACKLOG', 1) ?? 2000;
    this.maxWaiters = env.integer('MAX_WAITERS', 1) ?? 5000;
    this.compatDeadlineMs = env.integer('COMPAT_DEADLINE_MS', 100, 300_000) ?? 8000;
    this.compatAllowedOrigins = readOrigins(env);
    this.currency = readCurrency(env);
    this.shutdownGraceMs = env.integer('SHUTDOWN_GRACE_MS', 0, 86_400_000) ?? 35_000;
    this.logLevel = env.oneOf('LOG_LEVEL', LOG_LEVELS) ?? 'info';
    this.database = readDatabaseUrl(env);
  }
}

export function readAddress(env: Env): { host: string; port: number } {
  return { host: env.string('HOST') ?? '127.0.0.1', port: env.integer('PORT', 0, 65_535) ?? 3000 };
}

function readRoles(env: Env): Set<Role> {
  const names = env.list('ROLE') ?? ['all'];
  const unknown = names.find((name) => name !== 'all' && !ROLES.some((role) => role === name));
  if (unknown !== undefined) {
    throw new SetupError(`ROLE must be ${ROLES.join(', ')}, all or a comma list, not "${unknown}"`);
  }
  return new Set(ROLES.filter((role) => names.includes(role) || names.includes('all')));
}

function readOrigins(env: Env): string[] {
  return (env.list('COMPAT_ALLOWED_ORIGINS') ?? []).map((origin) => {
    const bare = origin.toLowerCase().replace(/\/$/, '');
    if (/^(\*|[a-z][a-z\d+.-]*:\/\/[^\s/*?#@]+)$/.test(bare)) return bare;
    throw new SetupError(
      `COMPAT_ALLOWED_ORIGINS must list origins such as https://example.com, or be *, not "${origin}"`,
    );
  });
}

function readCurrency(env: Env): string {
  const currency = env.string('CURRENCY') ?? 'USD';
  if (/^[a-z]{3}$/i.test(currency)) return currency.toUpperCase();
  throw new SetupError(`CURRENCY must be a three-letter code such as USD, not "${currency}"`);
}
