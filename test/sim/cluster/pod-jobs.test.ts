import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseScenario, summarize } from '../../../index.ts';

const scenarioOf = ({ nodes, interval, controlPlane, startup, exitCode, until }) => `
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: pods}
spec: {controlPlane: ${controlPlane}, until: ${until}}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: general}
spec: {count: ${nodes}, template: {status: {allocatable: {cpu: 8, memory: 32Gi}}}}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: pods}
spec:
  interval: ${interval}
  count: 1500
  templates:
    - object:
        apiVersion: v1
        kind: Pod
        metadata:
          annotations:
            kubecast/duration: exponential(1m)
            kubecast/startup: "${startup}"
            kubecast/exit-code: "${exitCode}"
        spec:
          restartPolicy: Never
          containers:
            - {name: main, image: work, resources: {requests: {cpu: "uniform(100m, 4)", memory: "uniform(1Gi, 9Gi)"}}}
`;

test('bare pods without records, whose shapes are reused, give the summary that they do with them', () => {
  const cases = fc.record({
    nodes: fc.constantFrom(20, 150),
    interval: fc.constantFrom('0s', 'exponential(200ms)', 'exponential(1s)'),
    controlPlane: fc.constantFrom('instant', '{}'),
    startup: fc.constantFrom('0s', 'choice(0s, 0s, 5s)'),
    exitCode: fc.constantFrom('0', 'choice(0, 0, 1)'),
    until: fc.constantFrom('3m', '3h'),
  });
  const property = fc.property(cases, (settings) => {
    const scenario = parseScenario(scenarioOf(settings));
    const summary = summarize(scenario);
    expect(summary.jobs.succeeded).toBeGreaterThan(0);
    expect(summary).toEqual(summarize(scenario, { caches: false }));
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
