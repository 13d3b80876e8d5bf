import { Checks } from '../../admission/checks.ts';
import type { ApiObject } from '../../cluster/api-object.ts';
import { isDistributed, layoutOf } from '../../controllers/distributed/layouts.ts';
import type { DistributedJob } from '../../model/distributed.ts';
import { NO_DRAWS, numberOf } from '../../model/draws.ts';
import { isKind } from '../../model/kinds.ts';
import { annotationOf, type Manifest } from '../../model/meta.ts';
import type { PodSpec, PodTemplateSpec } from '../../model/pod.ts';
import { isSame } from '../../model/same.ts';
import { isLeaderWorkerSet, replicasOf } from './group-plans.ts';
import { KueueAnnotation, KueueLabel, kueueLabel } from './labels.ts';
import { checkJob, checkPodSets, checkQueueLabels, labelPath } from './validation.ts';

const MOST_RAY_WORKER_GROUPS = 7;
const IMMUTABLE = 'field is immutable';

function checkRay(checks: Checks, manifest: DistributedJob): void {
  if (manifest.kind !== 'RayJob' && manifest.kind !== 'RayCluster') return;
  const [path, { workerGroupSpecs: groups = [] }] =
    manifest.kind === 'RayJob' ? ['spec.rayClusterSpec', manifest.spec.rayClusterSpec] : ['spec', manifest.spec];
  if (manifest.kind === 'RayJob' && !manifest.spec.shutdownAfterJobFinishes)
    checks.invalid(
      'spec.shutdownAfterJobFinishes',
      false,
      'a kueue managed job should delete the cluster after finishing',
    );
  if (groups.length > MOST_RAY_WORKER_GROUPS)
    checks.fail(`${path}.workerGroupSpecs: Too many: ${groups.length}: must have at most 7 items`);
  if (groups.some(({ groupName }) => groupName === 'head'))
    checks.forbidden(`${path}.workerGroupSpecs`, '"head" is reserved for the head group');
}

/** What Kueue's webhook finds wrong with an object of a kind that it integrates. Drawn counts pass. */
export function checkObject(manifest: Manifest, isManaged: boolean): Checks {
  const checks = new Checks();
  if (isKind(manifest, 'Job')) checkJob(checks, manifest);
  else if (isDistributed(manifest)) {
    const podSets = layoutOf(manifest, NO_DRAWS).roles.map(({ name, template: { metadata }, count }) => ({
      path: `spec[${name}].template.metadata`,
      metadata,
      count,
    }));
    checkPodSets(checks, podSets, true);
    if (isManaged) checkRay(checks, manifest);
  } else if (isLeaderWorkerSet(manifest)) {
    const { size = 1, leaderTemplate, workerTemplate } = manifest.spec.leaderWorkerTemplate;
    const part = (name: string, { metadata }: PodTemplateSpec, count: number) => ({
      path: `spec.leaderWorkerTemplate.${name}.metadata`,
      metadata,
      count,
    });
    const leaders = leaderTemplate ? [part('leaderTemplate', leaderTemplate, 1)] : [];
    const workers = part('workerTemplate', workerTemplate, numberOf(size, NO_DRAWS) - leaders.length);
    checkPodSets(checks, [...leaders, workers], true);
  }
  checkQueueLabels(checks, manifest.metadata);
  return checks;
}

/** What the webhook knows of an object that is being changed. */
export interface Standing {
  /** A job is suspended, or a service has no ready pod. */
  isIdle: boolean;
  isManaged: boolean;
  mayDropQueue: boolean;
  hasPods: boolean;
}

/** The parts of a pod that its role in a group goes by. */
function roleOf(spec: PodSpec | undefined): unknown[] {
  const containers = [spec?.initContainers, spec?.containers].map((list) =>
    list?.map(({ resources, ports }) => [resources?.requests, ports]),
  );
  const { nodeSelector, affinity, tolerations, runtimeClassName, priority, topologySpreadConstraints } = spec ?? {};
  return [containers, nodeSelector, affinity, tolerations, runtimeClassName, priority, topologySpreadConstraints];
}

function groupRolesOf(manifest: Manifest): unknown[] {
  if (isKind(manifest, 'StatefulSet')) return roleOf(manifest.spec.template.spec);
  if (!isLeaderWorkerSet(manifest)) return [];
  const { leaderTemplate, workerTemplate } = manifest.spec.leaderWorkerTemplate;
  return [roleOf(leaderTemplate?.spec), roleOf(workerTemplate.spec)];
}

function checkLabelUpdate(checks: Checks, manifest: Manifest, previous: ApiObject, standing: Standing): void {
  const change = (name: 'Queue' | 'PriorityClass' | 'MaxExecutionTime') => {
    const [before, after] = [previous.labels, manifest.metadata.labels].map((labels) => kueueLabel(labels, name));
    const refuse = (why: string) => before !== after && checks.invalid(labelPath(KueueLabel[name]), after, why);
    return { before, after, refuse };
  };
  const queue = change('Queue');
  const priority = change('PriorityClass');
  if (!standing.isIdle || isLeaderWorkerSet(manifest) || (!queue.after && !standing.mayDropQueue))
    queue.refuse(IMMUTABLE);
  if (!standing.isIdle && previous.job) change('MaxExecutionTime').refuse(IMMUTABLE);
  if (!priority.after) priority.refuse('WorkloadPriorityClass cannot be removed from a workload');
  if (!priority.before && !standing.isIdle)
    priority.refuse('WorkloadPriorityClass cannot be added to a non-suspended workload');
}

export function checkUpdate(manifest: Manifest, previous: ApiObject, standing: Standing): Checks {
  const checks = new Checks();
  const old = previous.manifest;
  checkLabelUpdate(checks, manifest, previous, standing);
  if (isKind(manifest, 'Job') && isKind(old, 'Job') && !standing.isIdle) {
    const [before, after] = [old, manifest].map(({ spec }) => numberOf(spec.parallelism ?? 1, previous.draws));
    if (before !== after && annotationOf(old.metadata, KueueAnnotation.MinParallelism) !== undefined)
      checks.forbidden(
        'spec.parallelism',
        'cannot change when partial admission is enabled and the job is not suspended',
      );
  }
  if (!standing.isManaged) return checks;
  if (!isSame(groupRolesOf(manifest), groupRolesOf(old)))
    checks.fail(`spec.template.spec: Invalid value: its pods' requests and placement: ${IMMUTABLE}`);
  if (isKind(manifest, 'StatefulSet')) {
    const [before, after] = [replicasOf(previous), numberOf(manifest.spec.replicas ?? 1, previous.draws)];
    if (before > 0 && after > 0 && before !== after) checks.invalid('spec.replicas', after, IMMUTABLE);
    if (before === 0 && after > 0 && standing.hasPods)
      checks.forbidden('spec.replicas', 'scaling down is still in progress');
  }
  return checks;
}
