import { show } from '../../billing/ledger/ledger.js';
import type { MeteringRecord } from '../../billing/ledger/metering-record.entity.js';
import { Problem } from '../../http/problem.js';

export function settled(record: MeteringRecord): Problem {
  return new Problem(
    'settled',
    `Request ${record.requestId} has been billed and its text deleted. "record" is its bill.`,
    { record: show(record, 'customer') },
  );
}
