import { afterAll, beforeAll, beforeEach, expect, it } from '@jest/globals';
import { Core } from '../support/core.js';
import { TestDatabase } from '../support/database.js';
import { DatabaseProxy } from '../support/proxy.js';
import { times } from '../support/until.js';

const core = new Core();
const proxy = new DatabaseProxy();
let database;

beforeAll(async () => {
  database = await TestDatabase.create();
  await proxy.start(database.url);
  await core.open({ url: proxy.url, drop: () => database.drop() });
  await database.query(
    'CREATE TABLE notes (id INT PRIMARY KEY, text MEDIUMTEXT) CHARACTER SET utf8mb4',
  );
});
beforeEach(() => database.query('DELETE FROM notes'));
afterAll(async () => {
  await core.close();
  await proxy.stop();
});

const add = (db, id, text = '') => db.defer('INSERT INTO notes VALUES (:id, :text)', { id, text });

async function roundTripsOf(work) {
  proxy.sent = [];
  await work();
  const from = proxy.sent.findIndex((chunk) => chunk.includes('START TRANSACTION'));
  return proxy.sent.slice(from).filter((chunk) => /SELECT|INSERT|UPDATE|COMMIT/.test(chunk)).length;
}

it('claims in three round trips', async () => {
  await core.admit(3);
  expect(await roundTripsOf(() => core.claim(3))).toBe(3);
});

it('gives each statement of a round trip its own values and result', async () => {
  const texts = ["'; DELETE FROM notes; -- ?", '\\', ':id ? :text'];
  const read = (db, id) => db.query('SELECT text FROM notes WHERE id = :id', { id });
  const rows = await core.database.transaction(async (db) => {
    for (const [id, text] of texts.entries()) await add(db, id, text);
    return db.together(...texts.map((_, id) => read(db, id)));
  });
  expect(rows).toEqual(texts.map((text) => [{ text }]));
});

it("sends deferred writes before TypeORM's own statements, in their transaction", async () => {
  const work = core.database.transaction(async (db) => {
    await add(db, 1);
    expect(await db.manager.query('DELETE FROM notes')).toMatchObject({ affectedRows: 1 });
    await db.manager.query("INSERT INTO notes VALUES (2, '')");
    await add(db, 3);
    throw new Error('refused');
  });
  await expect(work).rejects.toThrow('refused');
  expect(await database.count('notes')).toBe(0);
});

it('commits nothing if a write that goes with the commit fails', async () => {
  const work = core.database.transaction(async (db) => {
    for (const id of [1, 1, 2]) await add(db, id);
  });
  await expect(work).rejects.toThrow('ER_DUP_ENTRY');
  expect(await database.count('notes')).toBe(0);
});

it('does not pile up more deferred writes than fit one packet', async () => {
  const write = async (db) => {
    for (const id of times(3, Number)) await add(db, id, 'a'.repeat(200_000));
  };
  expect(await roundTripsOf(() => core.database.transaction(write))).toBe(4);
});
