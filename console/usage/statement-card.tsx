import type { VNode } from 'preact';
import { count, day, money } from '../shared/format.js';
import { Card, Loaded } from '../shared/page.js';
import { Table } from '../shared/table.js';
import { useData } from '../shared/use-data.js';
import { type AccountMonth, pathOf, RATES, type Statement } from './billing-api.js';
import { CsvButton } from './csv-button.js';
import { cost, PriceText } from './price-text.js';

/** The server reads every record of the month for it, so it is not polled, and may take long. */
const TIMEOUT_MS = 300_000;

export function StatementCard({ accountId, month }: AccountMonth): VNode {
  const [path, query] = [pathOf('statement', accountId), { accountId, month }];
  const statement = useData(
    (fanfold, signal) => fanfold.call<Statement>('GET', path, { query, signal }),
    [accountId, month],
    { timeoutMs: TIMEOUT_MS },
  );
  return (
    <Loaded from={statement}>
      {({ lines, adjustments, final, ...total }) => (
        <Card
          title="Statement"
          about={
            final
              ? 'Final: nothing in it can change.'
              : 'Not final. A request appears here once it is settled.'
          }
          actions={<CsvButton path={path} query={query} name={`statement-${month}.csv`} />}
        >
          <Table
            rows={lines}
            keyOf={(line) => [line.engine, ...RATES.map(([rate]) => line[rate])].join()}
            empty="No settled requests in this month."
            columns={[
              { title: 'Engine', cell: ({ engine }) => engine },
              { title: 'Price', cell: (line) => <PriceText price={line} /> },
              { title: 'Requests', numeric: true, cell: ({ requests }) => count(requests) },
              { title: 'Billed', numeric: true, cell: (line) => <Quantities line={line} /> },
              { title: 'Amount', numeric: true, cell: cost },
            ]}
          />
          {adjustments.length > 0 && (
            <Table
              rows={adjustments}
              keyOf={({ id }) => id}
              empty=""
              columns={[
                {
                  title: 'Adjustment',
                  cell: ({ amountMicros }) => (amountMicros.startsWith('-') ? 'Credit' : 'Charge'),
                },
                { title: 'Day', cell: ({ createdAt }) => day(createdAt) },
                { title: 'Reason', cell: ({ reason }) => <bdi>{reason}</bdi> },
                { title: 'Amount', numeric: true, cell: money },
              ]}
            />
          )}
          <p class="total">
            <span>Total</span> <span>{money(total)}</span>
          </p>
        </Card>
      )}
    </Loaded>
  );
}

/** The input, and whatever else the line's price charges for. */
function Quantities({ line }: { line: Statement['lines'][number] }): VNode {
  const shown = RATES.filter(([rate], index) => index === 0 || line[rate] !== '0');
  return (
    <>
      {shown.map(([rate, unit, total]) => (
        <div key={rate}>
          {count(line[total])} {unit}
        </div>
      ))}
    </>
  );
}
