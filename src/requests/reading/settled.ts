import { show } from '../../billing/ledger/ledger.service.js';
import type { MeteringRecord } from '../../database/entities/metering-record.entity.js';
import { Problem } from '../../platform/http/problem.js';

export function settled(record: MeteringRecord): Problem {
  return new Problem(
    'settled',
    `Request ${record.requestId} has been billed and its text deleted. "record" is its bill.`,
    { record: show(record, 'customer') },
  );
}
