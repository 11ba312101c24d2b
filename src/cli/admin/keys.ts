import { KeysService } from '../../accounts/keys.service.js';
import { print, table } from '../output.js';
import { idOf } from './arguments.js';
import type { Session } from './session.js';
import { wholeList } from './whole-list.js';

export async function createKey(session: Session, account: string): Promise<void> {
  const issued = await new KeysService(session.database).issue(idOf('account', account));
  session.answer(issued, table([issued], { ID: ({ id }) => id, KEY: ({ key }) => key }));
}

export async function listKeys(session: Session, account: string): Promise<void> {
  const list = await wholeList((page) =>
    new KeysService(session.database).list(idOf('account', account), page),
  );
  session.answer(
    list,
    table(list.data, {
      ID: (key) => key.id,
      PREFIX: (key) => key.prefix,
      CREATED: (key) => key.createdAt,
      REVOKED: (key) => key.revokedAt,
    }),
  );
}

/** The route answers with no body, so `--json` prints nothing. */
export async function revokeKey(session: Session, account: string, key: string): Promise<void> {
  await new KeysService(session.database).revoke(idOf('account', account), idOf('key', key));
  if (!session.json) print([`Key ${key} is revoked.`]);
}
