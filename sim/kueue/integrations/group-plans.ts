import type { ApiObject } from '../../cluster/api-object.ts';
import type { LeaderWorkerSet } from '../../model/distributed.ts';
import { numberOf, withDraws } from '../../model/draws.ts';
import { isKind } from '../../model/kinds.ts';
import { annotationOf, labelOf, type Manifest } from '../../model/meta.ts';
import type { PodTemplateSpec } from '../../model/pod.ts';
import { NO_RANK } from '../topology/seating.ts';
import { topologyRequestOf } from '../topology/topology-request.ts';
import type { PodSetTemplate } from '../workload.ts';
import { type Context, workloadName } from './context.ts';
import { KueueAnnotation, KueueLabel, parseInteger } from './labels.ts';
import type { PodContext } from './pod-follower.ts';

/** What makes some pods one group. */
export interface GroupPlan {
  /** Also its Workload's. */
  name: string;
  total: number;
  /** Its first pod stands for all of them. */
  isFast: boolean;
  /** It never finishes, and gives no quota back. */
  isServing: boolean;
  /** A StatefulSet or a LeaderWorkerSet. It replaces the pods, and keeps the Workload while it wants any. */
  parent?: { object: ApiObject; wantedPods(): number };
  /** Where they are known before the pods are. */
  podSets?: () => PodSetTemplate[];
}

export interface Membership {
  /** Unique within the cluster. */
  key: string;
  plan: GroupPlan;
  role: string;
  /** Its rank in the whole group, or `NO_RANK`. */
  rank: number;
}

export function isLeaderWorkerSet(manifest: Manifest): manifest is LeaderWorkerSet {
  return manifest.kind === 'LeaderWorkerSet';
}

export function replicasOf({ manifest, draws }: Pick<ApiObject, 'manifest' | 'draws'>): number {
  const hasReplicas = isKind(manifest, 'StatefulSet') || isLeaderWorkerSet(manifest);
  return hasReplicas ? numberOf(manifest.spec.replicas ?? 1, draws) : 0;
}

function ofStatefulSet({ cluster: { pods } }: Context, pod: number, object: ApiObject): Membership {
  const name = pods.label(pod, KueueLabel.Group) ?? workloadName(object.kind, object.name, '');
  const parent = { object, wantedPods: () => (object.isDeleted ? 0 : replicasOf(object)) };
  const total = replicasOf({ manifest: object.unscaled ?? object.manifest, draws: object.draws });
  const plan = { name, total, isFast: true, isServing: true, parent };
  const start = isKind(object.manifest, 'StatefulSet') ? (object.manifest.spec.ordinals?.start ?? 0) : 0;
  return { key: object.uid, plan, role: 'main', rank: pods.index(pod) - start };
}

function ofLeaderWorkerSet(
  { cluster }: Context,
  pod: number,
  object: ApiObject,
  { spec }: LeaderWorkerSet,
): Membership {
  const { pods, templates } = cluster;
  const { size = 1, leaderTemplate, workerTemplate } = spec.leaderWorkerTemplate;
  const total = numberOf(size, object.draws);
  const group = Math.floor(pods.index(pod) / total);
  const rank = pods.index(pod) % total;
  const podSetOf = (name: string, count: number, source: PodTemplateSpec): PodSetTemplate => {
    const template = templates.compile(withDraws(source, object.draws), object.namespace);
    return { name, count, template, topologyRequest: topologyRequestOf(template.metadata) };
  };
  const plan: GroupPlan = {
    name: pods.label(pod, KueueLabel.Group) ?? workloadName(object.kind, `${object.name}-${group}`, object.uid),
    total,
    isFast: true,
    isServing: true,
    parent: { object, wantedPods: () => (!object.isDeleted && group < replicasOf(object) ? total : 0) },
    podSets: () =>
      leaderTemplate
        ? [podSetOf('leader', 1, leaderTemplate), podSetOf('worker', total - 1, workerTemplate)]
        : [podSetOf('main', total, workerTemplate)],
  };
  const role = leaderTemplate ? ['leader', 'worker'][Math.min(rank, 1)] : 'main';
  return { key: `${object.uid}/${group}`, plan, role, rank };
}

/** The group that a gated pod is of, if any. `parent` is set if Kueue manages the pod through it. */
export function membershipOf(context: PodContext, pod: number, parent: ApiObject | undefined): Membership | undefined {
  if (parent?.kind === 'StatefulSet') return ofStatefulSet(context, pod, parent);
  if (parent && isLeaderWorkerSet(parent.manifest)) return ofLeaderWorkerSet(context, pod, parent, parent.manifest);
  const { pods } = context.cluster;
  const { metadata, labels, namespace } = pods.shape[pod].admitted.template;
  const name = labelOf(labels, KueueLabel.Group);
  if (!name) return undefined;
  const plan = {
    name,
    total: parseInteger(annotationOf(metadata, KueueAnnotation.GroupTotal)) ?? 1,
    isFast: annotationOf(metadata, KueueAnnotation.FastAdmission) !== undefined,
    isServing: annotationOf(metadata, KueueAnnotation.Serving) === 'true',
  };
  const rankLabel = annotationOf(metadata, KueueAnnotation.GroupIndexLabel) ?? KueueLabel.GroupIndex;
  const rank = parseInteger(pods.label(pod, rankLabel)) ?? NO_RANK;
  return { key: `${namespace}/${name}`, plan, role: context.roleNames.of(pods.shape[pod]), rank };
}
