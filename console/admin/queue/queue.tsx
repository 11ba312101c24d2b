import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Dialog, DialogButton } from '../../shared/dialog.js';
import { explain } from '../../shared/errors.js';
import { count, dayAndTime, duration, time } from '../../shared/format.js';
import { Notice } from '../../shared/notice.js';
import { Card, Page, Tile } from '../../shared/page.js';
import { Table } from '../../shared/table.js';
import { type Data, useData } from '../../shared/use-data.js';
import { type EngineLoad, type QueueReport, readQueue } from '../admin-api.js';
import { FailedDeliveries } from '../webhooks/failed-deliveries.js';
import { causeOf, problemsOf } from './diagnosis.js';

const POLLING = { everyMs: 1000, timeoutMs: 5000 };

export function Queue(): VNode {
  const queue = useData(readQueue, [], POLLING);
  const { data, error, loadedAt } = queue;
  return (
    <Page title="Queue" about={loadedAt && `For all customers, as of ${time(loadedAt)}.`}>
      <Health queue={queue} />
      {data && (
        <div class={error === undefined ? 'report' : 'report stale'}>
          <dl class="tiles">
            <Tile title="Waiting" note="Segments that wait for a worker">
              {count(data.depth)}
            </Tile>
            <Tile title="Running" note="Segments being worked on">
              {count(data.liveLeases)}
            </Tile>
            <Tile title="Oldest wait" note="Age of the oldest waiting request">
              {duration(data.oldestWaitMs)}
            </Tile>
            <Tile title="Settlement lag" note="How far the ledger is behind">
              {duration(data.settlementLagMs)}
            </Tile>
          </dl>
          <Engines engines={data.engines} />
          {error === undefined && <FailedDeliveries />}
        </div>
      )}
    </Page>
  );
}

function Health({ queue: { data, error, loadedAt } }: { queue: Data<QueueReport> }): VNode {
  const [openedAt] = useState(() => new Date());
  if (error !== undefined) {
    return (
      <Notice>
        {explain(error)} No figures have come since {time(loadedAt ?? openedAt)}.
      </Notice>
    );
  }
  if (data === undefined) return <p class="muted">Loading…</p>;
  const problems = problemsOf(data);
  if (problems.length === 0)
    return (
      <p class="good" role="status">
        Every engine has a worker, and none is paused.
      </p>
    );
  // Not alerts: their figures change every second, and a screen reader would never stop.
  return (
    <>
      {problems.map((problem, index) => (
        <p key={index} class="notice">
          {problem}
        </p>
      ))}
    </>
  );
}

function Engines({ engines }: { engines: EngineLoad[] }): VNode {
  return (
    <Card title="Engines">
      <Table
        rows={engines}
        keyOf={({ engine }) => engine}
        empty="An engine appears when a worker that serves it starts."
        columns={[
          { title: 'Engine', cell: ({ engine }) => engine },
          { title: 'State', cell: stateOf },
          {
            title: 'Last error',
            cell: ({ lastError }) =>
              lastError && (
                <>
                  {causeOf(lastError)}
                  <small>{dayAndTime(lastError.at)} UTC</small>
                </>
              ),
          },
          { title: 'Workers', numeric: true, cell: ({ workers }) => count(workers) },
          { title: 'Waiting', numeric: true, cell: ({ depth }) => count(depth) },
          { title: 'Running', numeric: true, cell: ({ liveLeases }) => count(liveLeases) },
          {
            title: 'Oldest wait',
            numeric: true,
            cell: ({ oldestWaitMs }) => duration(oldestWaitMs),
          },
          { cell: ({ engine, workers }) => workers === 0 && <WithdrawButton engine={engine} /> },
        ]}
      />
    </Card>
  );
}

function stateOf({ workers, pausedUntil }: EngineLoad): VNode {
  if (workers === 0) return <span class="bad">No worker</span>;
  return pausedUntil ? <span class="warning">Paused</span> : <span class="good">Ready</span>;
}

function WithdrawButton({ engine }: { engine: string }): VNode {
  return (
    <DialogButton label="Withdraw" subject={engine} class="quiet">
      <Dialog
        title={`Withdraw ${engine}?`}
        submit="Withdraw"
        danger
        act={(fanfold) => fanfold.call('DELETE', `/v1/admin/engines/${engine}`)}
      >
        <p>Customers can no longer choose it. It comes back when a worker that serves it starts.</p>
      </Dialog>
    </DialogButton>
  );
}
