import { describe, expect, test } from 'vitest';
import { parseScenario } from '../../scenarios/load.ts';
import { Simulation } from '../../sim/simulation.ts';
import { errorsIn, job, kueue, node, own, pod, podSpec, report, warningsIn, yaml } from './input.ts';

const kueueConfiguration = (fields, version = 'v1beta2') => ({
  apiVersion: `config.kueue.x-k8s.io/${version}`,
  kind: 'Configuration',
  ...fields,
});
const scheduler = (fields) => ({
  apiVersion: 'kubescheduler.config.k8s.io/v1',
  kind: 'KubeSchedulerConfiguration',
  ...fields,
});

describe('errors', () => {
  test('all come in one pass, each with its line, field and remedy', () => {
    const text = `
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {version: 2}
spec:
  containers:
    - name: a
    - name: b
      resources:
        requests:
          memory: 2GB
  nodeSelecter: {}
---
kind: [
---
apiVersion: kubecast/v1
kind: Scenario
spec:
  timeline:
    - {at: soon, fail: a}`;
    expect(errorsIn(text)).toEqual([
      expect.stringMatching(
        /^scenario.yaml:5: Pod\/web: metadata.labels.version: expected text, got 2; put it in quotes$/,
      ),
      expect.stringMatching(
        /^scenario.yaml:12: Pod\/web: spec.containers\[1\].resources.requests.memory: "2GB" is not a/,
      ),
      'scenario.yaml:13: Pod/web: spec.nodeSelecter: unknown field; did you mean "nodeSelector"?',
      expect.stringMatching(/^scenario.yaml:15: not valid YAML/),
      expect.stringMatching(/^scenario.yaml:21: Scenario\/scenario: spec.timeline\[0\].at: "soon" is not a duration/),
    ]);
  });

  test('in a JSON List they have their line too', () => {
    const text = JSON.stringify({ kind: 'List', items: [node('a'), node('b', { cpu: 'many' })] }, null, 2);
    const line = text.split('\n').findIndex((one) => one.includes('many')) + 1;
    expect(errorsIn(text)).toEqual([expect.stringContaining(`scenario.yaml:${line}: Node/b: status.allocatable.cpu`)]);
  });

  test.each([
    ['a misspelt kind', { ...job('j'), kind: 'Jbo' }, /did you mean "Job"/],
    ['a misspelt kind of our own', own('Nodepool', 'n', {}), /did you mean "NodePool"/],
    ['the wrong apiVersion', { ...job('j'), apiVersion: 'v1' }, /use batch\/v1/],
    ['no kind', { apiVersion: 'v1', metadata: {} }, /kind: is missing/],
    ['a quoted template value', pod('p', podSpec({ cpu: '{{ .Values.cpu }}' })), /unrendered template/],
    ['no name', pod(undefined), /metadata.name: is missing/],
    [
      'a misspelt annotation',
      pod('p', podSpec(), { annotations: { 'kubecast/durration': '1m' } }),
      /"kubecast\/duration"/,
    ],
    ['a bad annotation', pod('p', podSpec(), { annotations: { 'kubecast/duration': '1 hour' } }), /not a duration/],
    ['a quoted number', pod('p', podSpec({}, { priority: '3' })), /remove the quotes/],
    ['a mapping for a list', pod('p', { containers: { name: 'a' } }), /expected a list/],
    ['a misspelt required field', pod('p', { container: [] }), /did you mean "containers"/],
    ['a distribution outside an Arrivals', pod('p', podSpec({ cpu: 'choice(1, 2)' })), /into an Arrivals/],
    ['the old name of a field', kueue('ClusterQueue', 'q', { cohort: 'c' }), /did you mean "cohortName"/],
    ['the old switch of a section', kueueConfiguration({ fairSharing: { enable: true } }), /present is switched on/],
    ['no time to become ready', kueueConfiguration({ waitForPodsReady: { timeout: '0s' } }), /above 0/],
    ['a misspelt integration', kueueConfiguration({ integrations: { frameworks: ['pods'] } }), /did you mean "pod"/],
    [
      'a step with two actions',
      own('Scenario', 's', { timeline: [{ at: 1, fail: 'a', recover: 'a' }] }),
      /exactly one of/,
    ],
    ['too many pods', { ...job('j'), spec: { ...job('j').spec, parallelism: 2e9 } }, /over the limit/],
    [
      'a scale to too many',
      own('Scenario', 's', { timeline: [{ at: 1, kubectl: 'scale deploy/a --replicas=900000000' }] }),
      /over the limit/,
    ],
  ])('%s', (_name, object, wanted) => expect(errorsIn(object)).toEqual([expect.stringMatching(wanted)]));

  test('control characters in a name do not reach the terminal', () => {
    expect(errorsIn(pod('a\u001b[2Jb', { nope: 1 }))[0]).toContain('Pod/a [2Jb');
  });
});

describe('what the API server would decode and then refuse', () => {
  test.each([
    [
      pod('p', podSpec({}, { restartPolicy: 'never' })),
      'Pod "p" is invalid: spec.restartPolicy: Unsupported value: "never"',
    ],
    [{ ...job('j'), spec: {} }, 'Job.batch "j" is invalid: spec.template: Required value'],
    [
      kueue('ClusterQueue', 'q', { queueingStrategy: 'FIFO' }),
      'ClusterQueue.kueue.x-k8s.io "q" is invalid: spec.queueingStrategy',
    ],
  ])('is a rejection in the run, with a warning: %#', (object, wanted) => {
    const scenario = parseScenario(yaml(object));
    const simulation = new Simulation(scenario);
    const messages = [];
    simulation.cluster.watch({
      submissionRejected: (_submission, refusal) => messages.push(refusal.message(object.metadata.name)),
    });
    simulation.run();
    expect(messages).toEqual([expect.stringContaining(wanted)]);
    expect(scenario.warnings).toEqual([expect.stringContaining('the API server rejects the object')]);
  });

  test('null and empty choices count as absent', () => {
    const spec = podSpec({}, { affinity: null, tolerations: [{ operator: 'Exists', effect: '' }] });
    const { objects } = parseScenario(yaml({ ...pod('p', spec, { creationTimestamp: null }), status: {} }));
    expect(objects[0].template.manifest.spec).toEqual(podSpec({}, { tolerations: [{ operator: 'Exists' }] }));
  });
});

describe('what is not simulated', () => {
  const other = (apiVersion, kind, spec = {}) => ({ apiVersion, kind, metadata: { name: 'x' }, spec });

  test.each([
    ['SparkApplication', other('sparkoperator.k8s.io/v1beta2', 'SparkApplication')],
    ['Job.batch.volcano.sh', other('batch.volcano.sh/v1alpha1', 'Job')],
    ['Simulator', other('example.com/v1', 'Simulator', { workers: [{ template: { spec: podSpec() } }] })],
    ['resourceClaims', pod('p', podSpec({}, { resourceClaims: [{ name: 'gpu' }] }))],
    ['extenders', scheduler({ extenders: [{ urlPrefix: 'http://extender' }] })],
    ['Coscheduling', scheduler({ profiles: [{ plugins: { multiPoint: { enabled: [{ name: 'Coscheduling' }] } } }] })],
    ['TASBalancedPlacement', kueueConfiguration({ featureGates: { TASBalancedPlacement: true } })],
  ])('%s is refused by name, and listed when ignored', (name, object) => {
    expect(errorsIn(object)).toEqual([expect.stringContaining(`--ignore-unsupported=${name}`)]);
    expect(report(yaml(object), { ignoreUnsupported: ['other'] }).errors).toHaveLength(1);
    for (const ignoreUnsupported of [[name], true])
      expect(parseScenario(yaml(object), { ignoreUnsupported }).ignored).toEqual([name]);
  });

  test('bystanders are skipped quietly, and unknown kinds and autoscalers with one warning a kind', () => {
    const crd = other('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { containers: [{}] });
    expect(
      report(yaml(crd, other('v1', 'Secret'), other('v1', 'ConfigMap'), other('networking.k8s.io/v1', 'Ingress'))),
    ).toEqual({ errors: [], warnings: [] });
    const widget = other('example.com/v1', 'Widget');
    expect(parseScenario(yaml(widget, widget, other('autoscaling/v2', 'HorizontalPodAutoscaler'))).warnings).toEqual([
      expect.stringMatching(/its target stays as it is/),
      expect.stringMatching(/Widget\/x: skipped.*also in 1 more/),
    ]);
    expect(warningsIn(...Array(12).fill(widget)).slice(9)).toEqual([
      expect.stringMatching(/^scenario.yaml:19: .*also in 2 more/),
    ]);
  });
});

describe("Kueue's versions", () => {
  test('a v1beta1 ClusterQueue becomes v1beta2', () => {
    const flavorFungibility = { whenCanBorrow: 'Borrow', whenCanPreempt: 'Preempt' };
    const scenario = parseScenario(
      yaml(kueue('ClusterQueue', 'q', { cohort: 'c', admissionChecks: ['a'], flavorFungibility }, 'v1beta1')),
    );
    expect(scenario.kueue).toEqual({});
    expect(scenario.setup).toEqual([
      kueue('ClusterQueue', 'q', {
        cohortName: 'c',
        admissionChecksStrategy: { admissionChecks: [{ name: 'a' }] },
        flavorFungibility: { whenCanBorrow: 'MayStopSearch', whenCanPreempt: 'MayStopSearch' },
      }),
    ]);
  });

  test("a v1beta1 Workload's priority class becomes a reference", () => {
    const spec = { podSets: [], priorityClassName: 'high', priorityClassSource: 'scheduling.k8s.io/priorityclass' };
    expect(parseScenario(yaml(kueue('Workload', 'w', spec, 'v1beta1'))).objects[0].template.manifest.spec).toEqual({
      podSets: [],
      priorityClassRef: { group: 'scheduling.k8s.io', kind: 'PriorityClass', name: 'high' },
    });
  });

  test('a v1beta1 Configuration needs `enable`, and blocks admission by default', () => {
    const fields = { waitForPodsReady: { enable: true }, fairSharing: { enable: false } };
    const configuration = parseScenario(yaml(kueueConfiguration(fields, 'v1beta1'))).kueue;
    expect(configuration?.waitForPodsReady?.blockAdmission).toBe(true);
    expect(configuration?.fairSharing).toBeUndefined();
  });

  test('the Configuration is found in its ConfigMap, where errors keep their line', () => {
    const configMap = (line) => `
apiVersion: v1
kind: ConfigMap
metadata: {name: kueue-manager-config, creationTimestamp: "2025-03-01T10:00:00Z"}
data:
  controller_manager_config.yaml: |
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    ${line}`;
    const scenario = parseScenario(configMap('waitForPodsReady: {timeout: 1m}'), {
      set: ['Configuration.waitForPodsReady.timeout=2m'],
    });
    expect(scenario).toMatchObject({ kueue: { waitForPodsReady: { timeout: '2m' } } });
    expect(scenario.snapshot).toBeUndefined();
    expect(errorsIn(configMap('waitForPodReady: {}'))).toEqual([expect.stringMatching(/^scenario.yaml:8: /)]);
  });
});
