import { expect, test } from 'vitest';
import { arrivals, flavor, job, pod, pool, queue, settings, summaryOf } from './scenarios.ts';

const SERVERS = 4;
const SERVICE_SECONDS = 60;
const INTERVAL_SECONDS = 20;
const LOAD = SERVICE_SECONDS / INTERVAL_SECONDS;

function erlangC() {
  let blocking = 1;
  for (let servers = 1; servers <= SERVERS; servers++) blocking = (LOAD * blocking) / (servers + LOAD * blocking);
  return blocking / (1 - (LOAD / SERVERS) * (1 - blocking));
}

const duration = `exponential(${SERVICE_SECONDS}s)`;
const stream = (work) => arrivals('work', `exponential(${INTERVAL_SECONDS}s)`, 100_000, work);
const clusters = {
  'bare pods on four nodes': [pool(SERVERS), stream(pod('', { duration }))],
  'Jobs behind a quota of four': [
    pool(20),
    flavor,
    queue('main', { cpu: SERVERS }),
    stream(job('', { duration, queue: 'main' })),
  ],
};

test.each(Object.entries(clusters))("%s wait as Erlang C says, and obey Little's law", (_, objects) => {
  const { wait, backlog, throughput, allocation, nodes } = summaryOf(settings({ warmup: '1h' }), ...objects);
  const drainRate = (SERVERS - LOAD) / SERVICE_SECONDS;
  const ratio = (actual, expected) => Math.abs(actual / expected - 1);

  expect(ratio(wait.mean, erlangC() / drainRate)).toBeLessThan(0.08);
  expect(ratio(wait.p95, Math.log(erlangC() / 0.05) / drainRate)).toBeLessThan(0.1);
  expect(ratio(backlog.mean, (throughput.jobsPerHour / 3600) * wait.mean)).toBeLessThan(0.002);
  expect(ratio(allocation.cpu * nodes.mean, LOAD)).toBeLessThan(0.02);
  expect(backlog.growing).toBe(false);
});
