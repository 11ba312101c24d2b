import { audit, type AuditReport } from '../../billing/audit/audit.js';
import { EXIT } from '../failure.js';
import { table } from '../output.js';
import type { Session } from './session.js';

export async function auditLedger(session: Session): Promise<void> {
  const report = await audit(session.database);
  if (!report.ok) process.exitCode = EXIT.failure;
  session.answer(report, [
    ...overdueLines(report),
    ...report.mismatches.map(({ message }) => message),
    verdict(report),
  ]);
}

function overdueLines({ overdue, overdueCount }: AuditReport): string[] {
  if (overdueCount === 0) return [];
  const shown = overdueCount > overdue.length ? `, of which ${overdue.length} follow` : '';
  return [
    `Requests overdue for settlement: ${overdueCount}${shown}.`,
    ...table(overdue, {
      REQUEST: 'requestId',
      ACCOUNT: 'accountId',
      DUE: 'dueAt',
      ERROR: 'settlementError',
    }),
    '',
  ];
}

function verdict({ ok, records, mismatches, moreMismatches }: AuditReport): string {
  const found = `${moreMismatches ? 'more than ' : ''}${mismatches.length}`;
  return `The audit ${ok ? 'passed' : 'failed'}. Records: ${records}. Mismatches: ${found}.`;
}
