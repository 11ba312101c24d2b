export { changeAccount, createAccount, listAccounts, showAccount } from './accounts.js';
export { auditLedger } from './audit.js';
export { exportRecords } from './export.js';
export { createKey, listKeys, revokeKey } from './keys.js';
export { showSchema } from './migrate.js';
export { listPrices, setPrice } from './prices.js';
export { showUsage } from './usage.js';
