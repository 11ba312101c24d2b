// Records the fixtures by running the released commit. They change only when a guard is widened:
// a failing test is cured in the product.
//
//   TEST_DATABASE_URL=mysql://user:password@127.0.0.1/mysql npx tsx test/released/record.ts
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { releasedCheckout } from './checkout.js';
import { fixtureUrl } from './fixtures.js';
import { interfaceFacts } from './interface-facts.js';
import { readDatabase } from './read-database.js';
import { writeDatabase } from './write-database.js';

const root = await releasedCheckout();
const read = (...path: string[]) => readFileSync(join(root, ...path), 'utf8');
const save = (name: string, value: unknown) =>
  writeFileSync(fixtureUrl(name), `${JSON.stringify(value, null, 2)}\n`);

const migrations = readdirSync(join(root, 'migrations')).filter((file) => /^\d/.test(file));
const hashOf = (file: string) =>
  createHash('sha256').update(read('migrations', file)).digest('hex');
save('migrations.json', Object.fromEntries(migrations.map((file) => [file, hashOf(file)])));

save('settings.json', read('.env.example').match(/(?<=^#)\w+(?==)/gm));
save('interface.json', await interfaceFacts(root));

const { sql, manifest } = await writeDatabase(root);
writeFileSync(fixtureUrl('database.sql'), sql);
save('database-manifest.json', manifest);
save('database-answers.json', await readDatabase(sql, manifest, root));
