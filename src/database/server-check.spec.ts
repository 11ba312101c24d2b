import { expect, it } from '@jest/globals';
import { assertUsableServer } from './server-check.js';

const good = { version: '8.4.2', logBin: true, binlogFormat: 'ROW', maxAllowedPacket: 2 ** 24 };

it.each([
  { version: '8.0.33' },
  { version: '10.6.4-MariaDB' },
  { version: '11.4.2-MariaDB-log', binlogFormat: 'MIXED' },
  { logBin: false, binlogFormat: 'STATEMENT' },
])('accepts %j', (facts) => {
  expect(() => assertUsableServer({ ...good, ...facts })).not.toThrow();
});

it.each([
  [{ version: '5.7.44-log' }, 'has no SKIP LOCKED'],
  [{ version: '10.5.23-MariaDB' }, 'has no SKIP LOCKED'],
  [{ binlogFormat: 'STATEMENT' }, 'Set binlog_format=ROW'],
  [{ maxAllowedPacket: 2 ** 22 }, 'max_allowed_packet'],
])('refuses %j', (facts, words) => {
  expect(() => assertUsableServer({ ...good, ...facts })).toThrow(words);
});
