import { timingOf } from '../sim/cluster/timing.ts';
import type { Job } from '../sim/model/batch.ts';
import type { Manifest } from '../sim/model/meta.ts';
import { isPod } from '../sim/model/pod.ts';
import { listAt, textAt } from './read/document.ts';

/** When a dump was taken, in milliseconds since 1970. It does not say, so the last moment that it records stands in. */
export function timeOfDump(dumped: readonly Manifest[]): number | undefined {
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
export function isOpenEndedJob(manifest: Manifest): boolean {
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
