import { indexBy, isSend } from './cases.js';

/** The events that the receiver accepted, each once. */
export function acceptedEvents({ deliveries }) {
  const accepted = deliveries.filter((delivery) => delivery.accepted);
  return [
    ...new Map(accepted.map((one) => [one.id, { ...one, ...JSON.parse(one.body) }])).values(),
  ];
}

export const WEBHOOKS = {
  /** Of a request that was sent both ways, any send before its first reply may have stored it. */
  *'an asynchronous request of an account with a webhook gives one event, and no other does'(
    facts,
    cases,
  ) {
    const eventsOf = indexBy(acceptedEvents(facts), ({ data }) => data.id);
    for (const { submission, exchanges, replies, records } of cases) {
      const subscribes = facts.subscribers.includes(submission.accountId);
      const storedBy = replies[0]?.to ?? Infinity;
      const sends = exchanges.filter((one) => isSend(one) && one.from <= storedBy);
      const allowed = sends.map((send) => (subscribes && send.async ? 1 : 0));
      for (const { requestId, outcome } of records) {
        const events = eventsOf(requestId);
        if (!allowed.includes(events.length)) yield `${requestId} gave ${events.length} events`;
        for (const { status } of events.map(({ data }) => data)) {
          if (status !== outcome) yield `${requestId} was ${outcome}, but its event says ${status}`;
        }
      }
    }
  },

  *'a delivery is signed, goes to its own account, has no text and never changes'(facts) {
    const attemptsAt = indexBy(facts.deliveries, ({ id }) => id);
    for (const { id, accountId, body, verified } of facts.deliveries) {
      if (!verified) yield `event ${id} has a bad signature`;
      if (JSON.parse(body).data.accountId !== accountId) yield `event ${id} went to ${accountId}`;
      if (body.toLowerCase().includes(facts.rules.canary)) yield `event ${id} has users' text`;
      if (body !== attemptsAt(id)[0].body) yield `event ${id} changed between attempts`;
    }
  },
};
