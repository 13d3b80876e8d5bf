import { expect, test } from 'vitest';
import { errorsIn, job, own } from './input.ts';

const jobWith = (name, spec, metadata) => ({ ...job(name, undefined, metadata), spec: { ...job(name).spec, ...spec } });
const large = (name, metadata) => jobWith(name, { parallelism: 2e6 }, metadata);

test('objects that together ask for too many pods are refused once', () => {
  expect(errorsIn(...['a', 'b', 'c', 'd'].map((name) => large(name)))).toEqual([
    expect.stringMatching(/Job\/c: with it 6000000 pods are asked for at once/),
  ]);
});

test('pods that come later, or wait in a queue, do not add up', () => {
  const later = large('c', { annotations: { 'kubecast/at': '1h' } });
  const queued = large('d', { labels: { 'kueue.x-k8s.io/queue-name': 'main' } });
  expect(errorsIn(large('a'), large('b'), later, queued)).toEqual([]);
});

test('a Job of endless completions needs a run that ends', () => {
  const endless = jobWith('j', { completions: 2e9 });
  expect(errorsIn(endless)).toEqual([expect.stringMatching(/spec.completions: is over the limit.*--until/)]);
  expect(errorsIn(endless, own('Scenario', 's', { until: '1h' }))).toEqual([]);
});
