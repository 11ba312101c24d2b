import type { Account } from '../../accounts/account.entity.js';
import { AccountChanges, NewAccount, type SavedAccount } from '../../accounts/accounts.dto.js';
import { AccountsService } from '../../accounts/accounts.service.js';
import { AdminChange } from '../../accounts/admin-change.entity.js';
import { currencyOf } from '../../billing/prices/prices.service.js';
import { MemoryService } from '../../memory/memory.service.js';
import { AddressPolicy } from '../../platform/address-policy.js';
import { checkFields } from '../../platform/http/fields.js';
import { WHOLE_LIST } from '../../platform/http/paging.js';
import { parseList } from '../../platform/settings/env.js';
import { UsageError } from '../failure.js';
import { type Columns, inUnits, print, table } from '../output.js';
import { idOf, type Options, scopeOf } from './arguments.js';
import type { Session } from './session.js';

const COLUMNS: Columns<Account> = {
  ID: 'id',
  CREATED: 'createdAt',
  'CHARACTERS/MONTH': 'monthlyCharacterLimit',
  'REQUESTS/MINUTE': 'requestsPerMinute',
  SUSPENDED: 'suspended',
  'MEMORY DAYS': 'memoryDays',
  ENGINES: ({ engines }) => (engines === null ? 'all' : engines.join() || 'none'),
  DEFAULT: 'defaultEngine',
  NAME: 'name',
};

export async function createAccount(session: Session, name: string, limits: object): Promise<void> {
  const fields = checkFields(NewAccount, { name, ...parseLimits(limits) });
  await answer(session, await accountsOf(session).create(fields));
}

export async function listAccounts(session: Session): Promise<void> {
  const list = await accountsOf(session).list(WHOLE_LIST);
  session.answer(list, table(list.data, COLUMNS));
}

export async function showAccount(session: Session, id: string): Promise<void> {
  await answer(session, await accountsOf(session).get(idOf('account', id)));
}

export async function changeAccount(
  session: Session,
  id: string,
  { idempotencyKey, ...given }: Options,
): Promise<void> {
  if (Object.keys(given).length === 0) throw new UsageError('Give an option to change.');
  const changes = checkFields(AccountChanges, parseLimits(given));
  await answer(
    session,
    await accountsOf(session).change(idOf('account', id), changes, idempotencyKey),
  );
}

export async function clearMemory(session: Session, id: string): Promise<void> {
  await new MemoryService(session.database).clear({
    accountId: idOf('account', id),
    byAdmin: true,
  });
  if (!session.json) print([`The memory of account ${id} is empty.`]);
}

export async function listChanges(session: Session, options: Options): Promise<void> {
  const { accountId } = scopeOf(options);
  const list = await accountsOf(session).listChanges({
    ...WHOLE_LIST,
    accountId,
  });
  const columns: Columns<AdminChange> = {
    TIME: 'createdAt',
    ACTION: 'action',
    ACCOUNT: 'accountId',
    PROCESS: 'process',
    DETAILS: ({ details }) => JSON.stringify(details),
  };
  session.answer(list, table(list.data, columns));
}

function accountsOf({ database, settings }: Session): AccountsService {
  return new AccountsService(database, new AddressPolicy(settings.webhookAllowPrivate));
}

/** Turns text into a number, or null for "none". The rest is left for the field's rule to refuse. */
function parseLimits(options: object): object {
  const fields: Record<string, unknown> = { ...options };
  for (const name of ['monthlyCharacterLimit', 'requestsPerMinute', 'memoryDays']) {
    if (fields[name] === 'none') fields[name] = null;
    else if (/^\d+$/.test(String(fields[name]))) fields[name] = Number(fields[name]);
  }
  if (fields.monthlyAmountLimitMicros === 'none') fields.monthlyAmountLimitMicros = null;
  if (fields.defaultEngine === 'none') fields.defaultEngine = null;
  if (fields.webhookUrl === 'none') fields.webhookUrl = null;
  if (typeof fields.engines === 'string') {
    fields.engines = fields.engines === 'all' ? null : (parseList(fields.engines) ?? []);
  }
  return fields;
}

async function answer(session: Session, account: SavedAccount): Promise<void> {
  const { webhookUrl, webhookSecret } = account;
  const lines = table([account], COLUMNS);
  const cap = account.monthlyAmountLimitMicros;
  if (cap !== null) {
    const currency = await session.database.run((db) => currencyOf(db, session.settings));
    lines.push('', `Monthly cap: ${inUnits(cap)} ${currency}`);
  }
  if (account.prepaid) lines.push('', 'Prepaid. "fanfold adjustments add" tops it up.');
  if (webhookUrl) lines.push('', `Webhook: ${webhookUrl}`);
  if (webhookSecret) lines.push(`Its secret, shown this once: ${webhookSecret}`);
  session.answer(account, lines);
}
