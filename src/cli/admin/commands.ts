import { type Command, Option } from 'commander';
import type * as actions from './actions.js';
import type { Session } from './session.js';

type Action = (session: Session, ...given: unknown[]) => Promise<void>;

/** The commands that go straight to the database. */
export function addAdminCommands(program: Command): void {
  const migrate = program.command('migrate').description("update the database's schema");
  runs('showSchema', migrate, { migrate: true });
  addAccounts(program.command('accounts').description('create, list, change and suspend accounts'));
  addKeys(program.command('keys').description("create, list and revoke an account's keys"));
  addPrices(program.command('prices').description("list and set the engines' prices"));

  const usage = program
    .command('usage')
    .description("show a period's usage and whether it is final; this month by default");
  runs('showUsage', withScope(usage));

  const exporting = program
    .command('export')
    .description('write metering records as CSV; all of them by default')
    .option('--after <sequence>', 'only the records that follow this one');
  runs('exportRecords', withScope(exporting));

  const audit = program.command('audit').description('check the ledger; exit with 1 on a mismatch');
  runs('auditLedger', audit);
}

function addAccounts(accounts: Command): void {
  const create = accounts.command('create <name>').description('create an account');
  const change = accounts
    .command('change <account>')
    .description('rename an account or change its limits')
    .option('--name <name>', 'the new name');
  runs('createAccount', withLimits(create));
  runs('changeAccount', withLimits(change));
  runs('listAccounts', accounts.command('list').description('list every account'));
  runs('showAccount', accounts.command('show <account>').description('show one account'));
  const suspend = accounts.command('suspend <account>').description('refuse all its keys');
  const resume = accounts.command('resume <account>').description('end a suspension');
  runs('changeAccount', suspend.setOptionValue('suspended', true));
  runs('changeAccount', resume.setOptionValue('suspended', false));
}

function addKeys(keys: Command): void {
  runs('createKey', keys.command('create <account>').description('issue a key, shown this once'));
  runs('listKeys', keys.command('list <account>').description('list its keys, revoked ones too'));
  runs('revokeKey', keys.command('revoke <account> <key-id>').description('revoke a key for good'));
}

function addPrices(prices: Command): void {
  const set = prices
    .command('set <engine>')
    .description("set an engine's price for the requests admitted from now on")
    .requiredOption('--input-micros-per-million <n>', '20000000 is 20 a million input characters')
    .requiredOption('--output-micros-per-million <n>', 'likewise, for output characters')
    .option('--input-micros-per-million-tokens <n>', 'added for input tokens; 0 by default')
    .option('--output-micros-per-million-tokens <n>', 'likewise, for output tokens');
  runs('setPrice', set);
  runs('listPrices', prices.command('list').description('an engine without a price is free'));
}

function withLimits(command: Command): Command {
  return command
    .option('--monthly-character-limit <n>', 'input characters a UTC month, or "none"')
    .option('--requests-per-minute <n>', 'requests a minute, or "none"');
}

function withScope(command: Command): Command {
  return command
    .addOption(new Option('--month <yyyy-mm>', 'a UTC month').conflicts(['from', 'to']))
    .option('--from <yyyy-mm-dd>', 'the first UTC date of admission to include')
    .option('--to <yyyy-mm-dd>', 'the first to exclude')
    .option('--account <id>', 'only this account');
}

/** The action gets a session, the arguments and the options. It loads late, to keep help quick. */
function runs(name: keyof typeof actions, command: Command, { migrate = false } = {}): void {
  command.option('--json', 'print JSON').action(async () => {
    const { json = false, ...options } = command.opts<{ json?: boolean }>();
    const { inSession } = await import('./session.js');
    const action = (await import('./actions.js'))[name] as Action;
    await inSession({ json, migrate }, (session) => action(session, ...command.args, options));
  });
}
