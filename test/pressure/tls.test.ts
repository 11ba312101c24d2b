import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from '@jest/globals';
import { fanfold } from '../support/process.js';
import { TestServer } from '../support/server.js';

const folder = mkdtempSync(join(tmpdir(), 'fanfold-tls-'));
chmodSync(folder, 0o755);
afterAll(async () => {
  await TestServer.removeAll();
  rmSync(folder, { recursive: true });
});

/** Migrates through 127.0.0.1, on a server whose certificate is for `name`. */
async function migrateWithCertificateFor(name) {
  const [key, cert] = ['key', 'cert'].map((kind) =>
    join(folder, `${name.slice(0, 2)}-${kind}.pem`),
  );
  const make = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=database'.split(' ');
  const files = ['-keyout', key, '-out', cert];
  execFileSync('openssl', [...make, '-addext', `subjectAltName=${name}`, ...files], {
    stdio: 'ignore',
  });
  chmodSync(key, 0o644);
  const server = new TestServer({ args: [`--ssl-key=${key}`, `--ssl-cert=${cert}`] });
  await server.start();
  const DATABASE_URL = `${server.url}?ssl-mode=VERIFY_IDENTITY&ssl-ca=${cert}`;
  return fanfold(['migrate'], { DATABASE_URL });
}

it('checks the certificate against the IP address that it connects to', async () => {
  const [right, wrong] = await Promise.all(
    ['IP:127.0.0.1', 'DNS:localhost'].map(migrateWithCertificateFor),
  );
  expect(right).toMatchObject({ code: 0 });
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringMatching(/127\.0\.0\.1.*cert/) });
}, 180_000);
