import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { Core } from '../support/core.js';

const core = new Core();
beforeAll(() => core.open());
afterAll(() => core.close());

it('sweeps the other requests while one sweep keeps failing', async () => {
  const ids = [];
  for (let made = 0; made < 3; made++) ids.push(await core.admit(2, { deadlineMs: 0 }));
  const [stuck] = ids.sort();
  await core.db.query(
    `CREATE TRIGGER stuck BEFORE UPDATE ON segments FOR EACH ROW
     IF OLD.request_id = '${stuck}' THEN SIGNAL SQLSTATE '45000'; END IF`,
  );
  await core.closer.catchUp();
  expect(await core.db.query('SELECT id FROM requests WHERE swept = 0')).toEqual([{ id: stuck }]);
});
