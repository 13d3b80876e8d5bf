import { isKind } from '../sim/model/kinds.ts';
import type { Scenario } from '../sim/model/scenario.ts';
import { CAUSE_KEYS, EVICTION_REASONS } from './causes.ts';
import type { GroupSummary, Statistics, Summary } from './summary.ts';
import { ANY_KEY } from './summary-path.ts';

const anyNamed = <Value>(value: Value): Record<string, Value> => ({ [ANY_KEY]: value });
const anyListed = <Item>(item: Item): Item[] => Object.assign([], anyNamed(item));
const zeros = <const Key extends string>(...keys: Key[]) =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>;

/** The ClusterQueues that its jobs can be in, unless a step could bring another. */
function queuesOf(scenario: Scenario): string[] | undefined {
  const clusters = [scenario, ...scenario.clusters];
  const verbs = clusters.flatMap(({ timeline }) => timeline.map(({ action }) => action.verb));
  if (verbs.some((verb) => verb === 'apply' || verb === 'create' || verb === 'patch')) return undefined;
  const manifests = clusters.flatMap(({ setup, objects }) => [
    ...setup,
    ...objects.map(({ template }) => template.manifest),
  ]);
  return manifests.flatMap((manifest) => {
    if (isKind(manifest, 'LocalQueue')) return manifest.spec?.clusterQueue ?? [];
    return manifest.kind === 'ClusterQueue' ? manifest.metadata.name : [];
  });
}

/** A summary with every path that one can have, to check paths against before there is a run. */
export function summaryOutline(scenario?: Scenario): Summary {
  const times: Statistics = zeros('count', 'mean', 'p50', 'p90', 'p95', 'p99', 'max');
  const group: GroupSummary = {
    jobs: zeros('submitted', 'rejected', 'succeeded', 'failed', 'running', 'waiting'),
    wait: times,
    totalWait: times,
    admissionWait: times,
    completionTime: times,
    slowdown: times,
    recordedWait: times,
    waitByCause: zeros(...CAUSE_KEYS),
    evictions: zeros(...EVICTION_REASONS),
    ...zeros('neverStarted', 'stillWaiting', 'stuck', 'requeues', 'gpuHours', 'lostGpuHours', 'cost'),
  };
  const leftOut = { cause: '', ...zeros('jobs', 'pods'), requests: anyNamed(0), resourceHours: anyNamed(0) };
  const groups = anyNamed(group);
  const queues = scenario && queuesOf(scenario);
  return {
    ...group,
    schedulingWait: times,
    pods: {
      ...zeros('created', 'rejected', 'scheduled', 'succeeded', 'failed'),
      ...zeros('evicted', 'preempted', 'deleted', 'running', 'pending'),
    },
    throughput: zeros('jobsPerHour', 'podsPerSecond'),
    allocation: anyNamed(0),
    goodput: anyNamed(0),
    nodes: zeros('mean', 'max', 'final'),
    backlog: { ...zeros('mean', 'max'), growing: false, growingQueues: anyListed('') },
    services: zeros('count', 'neverUp', 'secondsDown', 'secondsDegraded'),
    drains: anyListed({ command: '', ...zeros('startedAt', 'seconds'), finished: true, blockedBy: anyListed('') }),
    by: {
      queue: queues ? Object.fromEntries(queues.map((name) => [name, group])) : groups,
      namespace: groups,
      priority: groups,
      class: groups,
      cluster: anyNamed({ ...group, idleCost: 0, nodes: zeros('mean', 'max', 'final') }),
      service: anyNamed(zeros('desired', 'ready', 'minReady', 'secondsDown', 'secondsDegraded')),
    },
    traces: anyNamed({ ...zeros('jobs', 'replayed', 'runningAtStart', 'runningAtEnd'), leftOut: anyListed(leftOut) }),
    ...zeros('makespan', 'idleCost', 'neverScheduled', 'simulatedSeconds', 'seed', 'schemaVersion'),
    window: zeros('from', 'to'),
    endedBecause: 'finished',
    findings: anyListed({ code: '', severity: 'note', text: '' }),
    warnings: anyListed(''),
    ignored: anyListed(''),
    name: '',
    generator: 'kubecast',
  };
}
