import { expect, test } from 'vitest';
import { node, object, podTemplate, scenario, start } from '../scheduler/builders.ts';

const labels = { app: 'web' };
const selector = { matchLabels: labels };
const budget = (name, spec) => object('policy/v1', 'PodDisruptionBudget', name, { spec: { selector, ...spec } });
// Four of the five pods fit.
const deployment = object('apps/v1', 'Deployment', 'web', {
  spec: { replicas: 5, selector, template: podTemplate({ cpu: 1 }, { labels }) },
});
const job = object('batch/v1', 'Job', 'web', {
  spec: { parallelism: 4, template: podTemplate({ cpu: 1 }, { labels, restartPolicy: 'Never' }) },
});

function budgetsOf(...documents) {
  const run = start([scenario(), node('n'), ...documents]).runTo(5);
  const { budgets } = run.simulation.components;
  const pods = run.cluster.pods.list();
  return {
    allowed: budgets.covering(pods[0])[0].status().disruptionsAllowed,
    blocked: pods.filter((pod) => budgets.blocking(pod).length > 0).length,
  };
}

test.each([
  ['a number available', deployment, { minAvailable: 3 }, 1],
  ['a share available, rounded up', deployment, { minAvailable: '50%' }, 1],
  ['a number unavailable, which a pending pod uses up', deployment, { maxUnavailable: 1 }, 0],
  ['a share unavailable, rounded up', deployment, { maxUnavailable: '30%' }, 1],
  ["a number of a Job's pods available", job, { minAvailable: 1 }, 3],
  ["a number of a Job's pods unavailable, as a Job has no scale", job, { maxUnavailable: 2 }, 0],
])('%s', (_, work, spec, allowed) => {
  expect(budgetsOf(work, budget('web', spec))).toEqual({ allowed, blocked: allowed > 0 ? 0 : 4 });
});

test('a running pod with two budgets cannot be evicted', () => {
  expect(budgetsOf(deployment, budget('a', { minAvailable: 0 }), budget('b', { minAvailable: 0 })).blocked).toBe(4);
});
