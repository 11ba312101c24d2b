const price = { inputMicrosPerMillion: '1500000', outputMicrosPerMillion: '250000' };

/**
 * The facts of a small run that breaks no rule. Submission `a` completes after a takeover; `b`
 * times out with an answer that nobody sees; `c` is refused; the reply to `d` is lost.
 */
export function cleanRun() {
  const submission = (id, ...sources) => ({ id, accountId: 'acme', deadlineMs: 1000, sources });
  const call = (submission, index, attempt, text, answer) => {
    return { submission, requestId: submission.toUpperCase(), index, attempt, text, answer };
  };
  const exchange = (kind, submission, from, reply) => {
    return { kind, submission, node: 'api-1', from, to: from + 100, status: 200, ...reply };
  };
  const record = (sequence, requestId, totalSegments, billed) => {
    const [billedSegments, inputCharacters, outputCharacters, amountMicros] = billed;
    return {
      ...{ sequence, requestId, accountId: 'acme', outcome: 'completed', totalSegments },
      ...{ billedSegments, inputCharacters, outputCharacters, amountMicros, ...price },
      requestedAt: new Date(10).toISOString(),
    };
  };
  const viewOfA = () => ({
    id: 'A',
    status: 'completed',
    usage: { inputCharacters: 5, outputCharacters: 9 },
    segments: [
      { status: 'done', result: 'ONE 2' },
      { status: 'done', result: '🙂🙂 1' },
    ],
  });
  const viewOfB = {
    id: 'B',
    status: 'completed',
    usage: { inputCharacters: 0, outputCharacters: 0 },
    segments: [{ status: 'timed_out', result: null }],
  };
  const ledger = [
    record(1, 'A', 2, [2, 5, 9, '9']),
    record(2, 'B', 1, [1, 4, 6, '7']),
    record(3, 'D', 1, [0, 0, 0, '0']),
  ];
  const usage = { requests: 3, inputCharacters: 9, outputCharacters: 15, amountMicros: '16' };
  return {
    rules: { price, maxAttempts: 3, canary: 'secret', marginMs: 500 },
    submissions: [
      submission('a', 'one', '🙂🙂'),
      submission('b', 'late'),
      submission('c', 'no'),
      submission('d', 'lost'),
    ],
    calls: [
      call('a', 0, 2, 'one', 'ONE 2'),
      // Its worker was paused before it could call.
      call('a', 0, 1, 'one', 'ONE 1'),
      call('a', 1, 1, '🙂🙂', '🙂🙂 1'),
      call('b', 0, 1, 'late', 'LATE 1'),
    ],
    exchanges: [
      exchange('send', 'a', 0, { view: viewOfA() }),
      exchange('read', 'a', 500, { asked: 'A', view: viewOfA() }),
      exchange('send', 'b', 0, { view: viewOfB }),
      exchange('send', 'c', 0, { status: 402, code: 'quota_exceeded' }),
      exchange('send', 'd', 0, { status: null, code: 'broken' }),
    ],
    ledger,
    followed: ledger.map((row) => ({ ...row })),
    accounts: [{ id: 'acme', monthlyCharacterLimit: 9, usage, quotaUsed: 9 }],
    faults: [],
    processes: [
      { name: 'api-1', from: 0, to: 900, served: true, stoppedWith: 'SIGTERM', exit: 0, log: '' },
    ],
    serverLog: '',
    leftovers: { requests: 0, segments: 0 },
    audit: { exit: 0, output: '' },
  };
}
