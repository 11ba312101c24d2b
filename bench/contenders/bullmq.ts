// A flow for each request: a parent, and a child for each segment. Parents have their own queue,
// so that the endpoint reads no child's events. Finished jobs are removed at once.
import { randomUUID } from 'node:crypto';
import { FlowProducer, type Job, Queue, QueueEvents, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import type { Submit } from './peer-process.js';
import work from './work.js';

const REMOVE = { removeOnComplete: true, removeOnFail: true };

const connect = (url: string) => ({ connection: new Redis(url, { maxRetriesPerRequest: null }) });

export async function startApi(url: string): Promise<Submit> {
  const flows = new FlowProducer(connect(url));
  const queue = new Queue('segments', connect(url));
  const events = new QueueEvents('requests', { ...connect(url), lastEventId: '0' });
  // `waitUntilFinished` would fail for a job that finished, and was removed, before it looked.
  const waiters = new Map();
  events.on('completed', ({ jobId, returnvalue }) => {
    waiters.get(jobId)(returnvalue);
    waiters.delete(jobId);
  });
  await Promise.all([flows.waitUntilReady(), events.waitUntilReady()]);

  return async ({ segments, params, deadlineMs, maxWaiting }) => {
    const startBy = deadlineMs && Date.now() + deadlineMs - params.ms;
    if (maxWaiting && (await queue.getWaitingCount()) > maxWaiting) return 'refused';
    const jobId = randomUUID();
    const results = new Promise<(string | null)[]>((resolve) => waiters.set(jobId, resolve));
    await flows.add({
      name: 'request',
      queueName: 'requests',
      opts: { ...REMOVE, jobId },
      children: segments.map((text, index) => ({
        name: 'segment',
        queueName: 'segments',
        data: { index, text, params, startBy },
        opts: REMOVE,
      })),
    });
    return results;
  };
}

export async function startWorker(url: string, concurrency: number) {
  const runSegment = async ({ data }: Job) => {
    const tooLate = data.startBy && Date.now() > data.startBy;
    return [data.index, tooLate ? null : (await work(data)).text];
  };
  const gather = async (job: Job) => {
    const results: (string | null)[] = [];
    for (const [index, text] of Object.values(await job.getChildrenValues())) results[index] = text;
    return results;
  };
  await new Worker('segments', runSegment, { ...connect(url), concurrency }).waitUntilReady();
  await new Worker('requests', gather, { ...connect(url), concurrency }).waitUntilReady();
}
