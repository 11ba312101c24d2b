import type { VNode } from 'preact';
import type { Fanfold, Totals, UsageReport } from '../shared/client.js';
import { count } from '../shared/format.js';
import { Card, Loaded, Tile } from '../shared/page.js';
import { type Column, LongTable, Table } from '../shared/table.js';
import { useData } from '../shared/use-data.js';
import { type AccountMonth, pathOf, periodOf } from './billing-api.js';
import { CsvButton } from './csv-button.js';
import { DaysChart } from './days-chart.js';
import { type LatestRequest, LatestRequests, readLatestRequests } from './latest-requests.js';
import { cost } from './price-text.js';

export const REFRESH_MS = 5000;

export function Activity({ accountId, month }: AccountMonth): VNode {
  const query = { accountId, ...periodOf(month) };
  const read = (fanfold: Fanfold, signal: AbortSignal): Promise<[UsageReport, LatestRequest[]]> =>
    Promise.all([
      fanfold.call<UsageReport>('GET', pathOf('usage', accountId), { query, signal }),
      readLatestRequests(fanfold, signal, { accountId, month }),
    ]);
  const activity = useData(read, [accountId, month], { everyMs: REFRESH_MS });
  return (
    <Loaded from={activity}>
      {([usage, latest]) => (
        <>
          <dl class="tiles">
            <Tile
              title="Cost"
              note={usage.final ? 'Final, before credits' : 'So far, before credits'}
            >
              {cost(usage)}
            </Tile>
            <Tile title="Requests" note="Settled or not">
              {count(usage.requests)}
            </Tile>
            <Tile title="Characters" note="Billed input">
              {count(usage.inputCharacters)}
            </Tile>
            <Tile title="Reused" note="Characters that used no quota">
              {count(usage.reusedCharacters)}
            </Tile>
          </dl>
          <ByDay usage={usage} />
          <ByTag usage={usage} />
          <Card
            title="Latest requests"
            about="The CSV has every settled request of the month."
            actions={
              <CsvButton
                path={pathOf('metering-records', accountId)}
                query={query}
                name={`metering-records-${month}.csv`}
              />
            }
          >
            <LatestRequests requests={latest} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function ByDay({ usage }: { usage: UsageReport }): VNode {
  if (usage.days.length === 0)
    return <Card title="Characters by day" about="None in this month." />;
  return (
    <Card title="Characters by day">
      <DaysChart usage={usage} />
      <details>
        <summary>The figures of each day</summary>
        <Table
          rows={usage.days}
          keyOf={({ date }) => date}
          empty=""
          columns={[{ title: 'Day', cell: ({ date }) => date }, ...totalsColumns(usage)]}
        />
      </details>
    </Card>
  );
}

function ByTag({ usage }: { usage: UsageReport }): VNode {
  const { tags, moreTags } = usage;
  return (
    <Card
      title="By tag"
      about={moreTags && `The ${count(tags.length)} tags that cost the most. The CSV has all.`}
    >
      <LongTable
        rows={tags.toSorted((a, b) => Number(BigInt(b.amountMicros) - BigInt(a.amountMicros)))}
        keyOf={({ tag }) => tag}
        textOf={({ tag }) => tag}
        empty="No request of this month has a tag. Give requests one to split the cost, say by project."
        columns={[{ title: 'Tag', cell: ({ tag }) => <bdi>{tag}</bdi> }, ...totalsColumns(usage)]}
      />
    </Card>
  );
}

function totalsColumns({ currency }: UsageReport): Column<Totals>[] {
  return [
    { title: 'Requests', numeric: true, cell: ({ requests }) => count(requests) },
    { title: 'Characters', numeric: true, cell: ({ inputCharacters }) => count(inputCharacters) },
    { title: 'Cost', numeric: true, cell: ({ amountMicros }) => cost({ amountMicros, currency }) },
  ];
}
