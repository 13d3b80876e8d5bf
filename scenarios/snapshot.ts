import { timingOf } from '../sim/cluster/timing.ts';
import type { Job } from '../sim/model/batch.ts';
import type { Manifest } from '../sim/model/meta.ts';
import { isPod } from '../sim/model/pod.ts';
import { DEFAULT_EPOCH, type Scenario, type Snapshot } from '../sim/model/scenario.ts';
import type { ClusterBuilder } from './cluster-builder.ts';
import type { Findings } from './findings.ts';
import { listAt, textAt } from './read/document.ts';
import { SIMULATED_KINDS } from './schemas/kinds.ts';

/** The date of time 0 and, if the input holds a dump of a live cluster, what its jobs do. */
export function snapshotOf(
  builders: ClusterBuilder[],
  chosen: Snapshot | undefined,
  findings: Findings,
): Pick<Scenario, 'epoch' | 'snapshot'> {
  const dumped = builders.flatMap(({ parts }) => [...parts].filter(([{ metadata }]) => metadata.creationTimestamp));
  if (dumped.length === 0) return { epoch: DEFAULT_EPOCH };
  const snapshot = chosen ?? { jobs: 'keep' };
  const isUndecided =
    snapshot.jobs === 'keep' && !snapshot.remaining && builders.some(({ sources }) => sources.length > 0);
  const open = isUndecided && dumped.find(([one]) => SIMULATED_KINDS.get(one.kind)?.isWork && isOpenEndedJob(one));
  if (open && !findings.mayLack('Scenario'))
    findings.error(open[1].document, {
      message: "the dump's jobs, such as this one, have no known duration, so new work would wait behind them for ever",
      remedy: 'in a Scenario, set spec.snapshot to {jobs: drop}, or to {jobs: keep, remaining: exponential(4h)}',
    });
  return { epoch: timeOfDump(dumped.map(([manifest]) => manifest)) ?? DEFAULT_EPOCH, snapshot };
}

/** When a dump was taken, in milliseconds since 1970. It does not say, so the last moment that it records stands in. */
function timeOfDump(dumped: readonly Manifest[]): number | undefined {
  let latest = -Infinity;
  const note = (timestamp = '') => {
    const time = Date.parse(timestamp);
    if (time > latest) latest = time;
  };
  for (const manifest of dumped) {
    const { creationTimestamp, deletionTimestamp = '', deletionGracePeriodSeconds = 0 } = manifest.metadata;
    note(creationTimestamp);
    note(textAt(manifest, 'status', 'startTime'));
    // A deletion timestamp is the end of the grace period, which may lie ahead.
    latest = Math.max(latest, Date.parse(deletionTimestamp) - 1000 * deletionGracePeriodSeconds || -Infinity);
    for (const condition of listAt(manifest, 'status', 'conditions')) {
      note(textAt(condition, 'lastTransitionTime'));
      note(textAt(condition, 'lastHeartbeatTime'));
    }
  }
  return Number.isFinite(latest) ? latest : undefined;
}

const SERVICE_KINDS = new Set([
  'Deployment',
  'ReplicaSet',
  'StatefulSet',
  'DaemonSet',
  'LeaderWorkerSet',
  'CronJob',
  'RayCluster',
]);
const ENDINGS = new Set(['Complete', 'Completed', 'Succeeded', 'Failed', 'Finished']);

const isJob = (manifest: Manifest): manifest is Job => manifest.kind === 'Job';

/** Whether a dumped piece of work is a job that has not ended, and of which nothing says how long it runs. */
function isOpenEndedJob(manifest: Manifest): boolean {
  const { kind, metadata } = manifest;
  const owner = metadata.ownerReferences?.[0]?.kind;
  if (manifest.invalid || SERVICE_KINDS.has(kind)) return false;
  if (isPod(manifest)) {
    const hasEnded = /^(?:Succeeded|Failed)$/.test(manifest.status?.phase ?? '');
    const isService = (manifest.spec.restartPolicy ?? 'Always') === 'Always';
    return !hasEnded && !isService && (owner ?? 'Job') === 'Job' && timingOf(manifest, undefined).duration === Infinity;
  }
  const conditions = listAt(manifest, 'status', 'conditions');
  const endings = conditions.filter((one) => textAt(one, 'status') === 'True').map((one) => textAt(one, 'type'));
  if ([...endings, textAt(manifest, 'status', 'jobDeploymentStatus')].some((type) => ENDINGS.has(type ?? '')))
    return false;
  if (isJob(manifest)) return timingOf(manifest.spec.template, metadata).duration === Infinity;
  return !(kind === 'Workload' && owner) && metadata.annotations?.['kubecast/duration'] === undefined;
}
