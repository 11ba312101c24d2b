import { Counter, Gauge, Histogram } from 'prom-client';

const SECONDS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300];

function counter<L extends string>(name: string, help: string, ...labelNames: L[]): Counter<L> {
  return new Counter({ name: `fanfold_${name}_total`, help, labelNames });
}

function seconds<L extends string>(name: string, help: string, ...labelNames: L[]): Histogram<L> {
  return new Histogram({ name: `fanfold_${name}_seconds`, help, labelNames, buckets: SECONDS });
}

function gauge<L extends string>(name: string, help: string, ...labelNames: L[]): Gauge<L> {
  return new Gauge({ name: `fanfold_${name}`, help, labelNames });
}

/** No label holds anything that a caller chose. */
export const metrics = {
  requests: counter('requests', 'Admitted requests, by how they were answered.', 'outcome'),
  refusals: counter('refusals', 'Error replies.', 'code'),
  latency: seconds(
    'request_duration',
    'From the parsed request to the answer of a waiter.',
    'engine',
  ),
  waiters: gauge('waiters', 'Callers that wait on this node.'),
  polls: counter('fan_in_polls', 'Polls for the waiters of this node.'),

  claims: counter('claims', 'Claim transactions.', 'engine'),
  emptyClaims: counter('empty_claims', 'Claims that leased nothing.', 'engine'),
  lostLeases: counter('lost_leases', 'Outcomes that the fence dropped.'),
  retries: counter('retries', 'Segments sent back to the queue after an engine error.', 'engine'),
  engineTime: seconds('engine_call', 'Engine calls.', 'engine', 'outcome'),
  slots: gauge('slots', 'Slots of this process.', 'engine'),

  settled: counter('settled_requests', 'Metering records written.'),

  settlementLag: gauge('settlement_lag_seconds', 'How long the oldest settlement is overdue.'),
  failedSettlements: gauge('failed_settlements', 'Requests that could not be settled.'),

  webhookAttempts: counter('webhook_attempts', 'Attempts to deliver an event.', 'outcome'),
  webhookLag: gauge('webhook_lag_seconds', 'Age of the oldest event that is still pending.'),
  failedWebhookEvents: gauge('failed_webhook_events', 'Events that were given up.'),
};

/** Read from the database at each scrape, so every process reports the same. */
export const fleetMetrics = {
  queueDepth: gauge(
    'queue_depth',
    'Segments that wait for a worker, in the whole fleet.',
    'engine',
  ),
  oldestWait: gauge(
    'oldest_wait_seconds',
    'Age of the oldest request with such a segment.',
    'engine',
  ),
  deadlineUsed: gauge(
    'deadline_used_ratio',
    'The most of its deadline that such a request has used.',
    'engine',
  ),
  liveLeases: gauge('live_leases', 'Segments being worked on, in the whole fleet.', 'engine'),
  workers: gauge('engine_workers', 'Processes that serve the engine.', 'engine'),
  slots: gauge('engine_slots', 'Slots in the whole fleet.', 'engine'),
  pausedUntil: gauge(
    'engine_paused_until_seconds',
    'Unix time at which a pause ends, or 0.',
    'engine',
  ),
  lastError: gauge(
    'engine_last_error_seconds',
    'Unix time of the last error.',
    'engine',
    'code',
    'status',
  ),
};
