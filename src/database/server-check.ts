import { SetupError } from '../platform/settings/env.js';

export interface ServerFacts {
  version: string;
  logBin: boolean;
  binlogFormat: string;
  maxAllowedPacket: number;
}

/** Every statement fits in this, even one with the layout of the largest document. */
const MIN_PACKET_BYTES = 16 * 1024 * 1024;

export function assertUsableServer(server: ServerFacts): void {
  const [major = 0, minor = 0] = server.version.split('.').map((part) => parseInt(part, 10));
  const hasSkipLocked = /mariadb/i.test(server.version)
    ? major > 10 || (major === 10 && minor >= 6)
    : major >= 8;
  if (!hasSkipLocked) {
    throw new SetupError(
      `The database server (${server.version}) has no SKIP LOCKED, which the queue needs. ` +
        'Use MySQL 8.0 or later, or MariaDB 10.6 or later.',
    );
  }
  if (server.logBin && server.binlogFormat === 'STATEMENT') {
    throw new SetupError(
      'The database server has binlog_format=STATEMENT, which forbids writes under READ ' +
        'COMMITTED. Set binlog_format=ROW.',
    );
  }
  if (server.maxAllowedPacket < MIN_PACKET_BYTES) {
    throw new SetupError(
      `The database server has max_allowed_packet=${server.maxAllowedPacket}, too small for a ` +
        'large document. Set it to 16M or more.',
    );
  }
}
