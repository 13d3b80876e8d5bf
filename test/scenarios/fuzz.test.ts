import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAssertion } from '../../reports/assertions.ts';
import { InputError } from '../../scenarios/input-error.ts';
import { parseSelector } from '../../scenarios/kubectl/selector.ts';
import { parseScenario } from '../../scenarios/load.ts';
import { withValue } from '../../scenarios/read/document.ts';
import { randomStream } from '../../sim/engine/random.ts';
import { parseDistribution, samplerOf } from '../../sim/model/distribution.ts';
import { formatDuration, parseDuration } from '../../sim/model/duration.ts';
import { amountOf, formatQuantity, parseQuantity } from '../../sim/model/quantity.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import { arrivals, job, kueue, node, own, pod, podSpec, report, yaml } from './input.ts';

const SCALE = Number(process.env.FUZZ_SCALE ?? 1);
const JUNK = [...' ,.-+=!*/:"\'[](){}<>\\\n\0é', '', '0', '1e999', '9'.repeat(50), '__proto__', 'constructor', 'NaN'];

/** Valid samples with pieces cut out and junk, or pieces of other samples, put in. */
function mutationsOf(...samples) {
  const piece = fc.constantFrom(...JUNK, ...samples.flatMap((sample) => sample.split(/\b/)));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), piece), { maxLength: 3 });
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, list]) => {
    const pieces = sample.split(/\b/);
    for (const [at, cut, added] of list) pieces.splice(at % (pieces.length + 1), cut, added);
    return pieces.join('');
  });
}

/** Only a result or a clear error may come out, and both must. */
function fuzz(arbitrary, use, runs = 2000) {
  const outcomes = new Set();
  const property = fc.property(arbitrary, (input) => {
    try {
      use(input);
      outcomes.add('result');
    } catch (error) {
      if (!(error instanceof ValueError || error instanceof InputError)) throw error;
      outcomes.add('error');
    }
  });
  fc.assert(property, { seed: 1, numRuns: runs * SCALE });
  expect(outcomes.size).toBe(2);
}

const labels = { app: 'web' };
const WORLD = [
  node('a', undefined, { rack: 'r1' }),
  {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web' },
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec() } },
  },
  own('NodePool', 'gpu', { count: 2, like: 'a', topology: [{ label: 'zone', values: ['a'] }], autoscale: { max: 3 } }),
  kueue('ClusterQueue', 'q', {
    resourceGroups: [
      { coveredResources: ['cpu'], flavors: [{ name: 'f', resources: [{ name: 'cpu', nominalQuota: 1 }] }] },
    ],
  }),
  kueue('LocalQueue', 'l', { clusterQueue: 'q' }),
  arrivals(
    'work',
    { interval: '1m', count: 3, hourlyRate: [1] },
    job('j', podSpec({ cpu: 'choice(1, 2)' }), { labels: { 'kueue.x-k8s.io/queue-name': 'l' } }),
  ),
  pod('p', podSpec(), { annotations: { 'kubecast/duration': '1m' } }),
];

describe('parsers', () => {
  test('quantities', () =>
    fuzz(mutationsOf('500m', '1.5Gi', '12e6', '2'), (text) => {
      const exact = parseQuantity(text);
      expect(amountOf('memory', text)).not.toBeNaN();
      if (text.length < 20) expect(parseQuantity(formatQuantity(exact)).nanos).toBe(exact.nanos);
    }));

  test('durations', () =>
    fuzz(mutationsOf('1h30m', '250ms', '1.5d', '90'), (text) => {
      const time = parseDuration(text);
      expect(parseDuration(formatDuration(time))).toBe(time);
    }));

  test('distributions', () => {
    const texts = mutationsOf('exponential(5)', 'uniform(1, 8)', 'lognormal(2, 30)', 'choice(1, 2, 4)');
    const random = randomStream(1, 'fuzz');
    fuzz(fc.tuple(fc.constantFrom('duration', 'count', 'cpu', 'memory'), texts), ([unit, text]) => {
      expect(Number.isInteger(samplerOf(parseDistribution(unit, text), random)())).toBe(true);
    });
  });

  test('selectors', () => fuzz(mutationsOf('a=b,c!=d', 'zone in (a, b),!spot', 'example.com/size>3'), parseSelector));

  test('assertions', () =>
    fuzz(
      mutationsOf('wait.p95 < 5m', 'by.queue.*.jobs.failed == 0', 'allocation["nvidia.com/gpu"] >= 80%'),
      parseAssertion,
    ));

  test('paths', () => {
    const quota = 'ClusterQueue/*.spec.resourceGroups[0].flavors[name=f].resources.*.nominalQuota=4';
    const assignments = mutationsOf(
      'NodePool/gpu.spec.count=3',
      'Pod/default/p.metadata.annotations["kubecast/at"]=1m',
      quota,
    );
    fuzz(assignments, (assignment) => parseScenario(yaml(...WORLD), { set: [assignment] }), 500);
  });

  test('kubectl steps', () => {
    const commands = mutationsOf(
      'taint node -l rack=r1 fan=error:NoExecute --overwrite',
      'drain a --ignore-daemonsets --grace-period=5 --timeout 1m',
      'scale deploy/web --replicas=3 -n default',
      `patch deploy web --type=json -p '[{"op":"replace","path":"/spec/replicas","value":2}]'`,
      `patch deploy web -p '{"spec":{"template":{"spec":{"containers":[{"name":"main","image":"b"}]}}}}'`,
      'run extra --image=work --requests=cpu=1,memory=1Gi -- sleep 5',
      'set resources deploy web --limits=cpu=2',
      'delete pods --all --field-selector status.phase=Running',
    );
    fuzz(
      commands,
      (kubectl) => parseScenario(yaml(...WORLD.slice(0, 2), own('Scenario', 's', { timeline: [{ at: 1, kubectl }] }))),
      1000,
    );
  });
});

test('any value in any field of a manifest gives a report', () => {
  const paths = (value, path = []) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => {
          const at = [...path, Array.isArray(value) ? Number(key) : key];
          return [at, ...paths(value[key], at)];
        })
      : [];
  const list = JSON.parse(JSON.stringify({ kind: 'List', items: WORLD }));
  const values = fc.constantFrom(
    undefined,
    null,
    true,
    -1,
    1.5,
    1e300,
    [],
    [null],
    [[]],
    {},
    { a: {} },
    'uniform(',
    ...JUNK,
  );
  const edits = fc.array(fc.tuple(fc.constantFrom(...paths(list)), values), { minLength: 1, maxLength: 2 });
  const check = (changes) => {
    const { errors } = report(yaml(changes.reduce((object, [path, value]) => withValue(object, path, value), list)));
    if (errors.length > 0) throw new InputError(errors[0]);
  };
  fuzz(edits, check, 700);
});
