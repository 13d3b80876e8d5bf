import { Refusal } from '../cluster/api-admission.ts';
import { ownerNamed } from '../cluster/bare-pods.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { PodRequest } from '../cluster/pod-lifecycle.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import { timingOf } from '../cluster/timing.ts';
import type { PodController } from '../controllers/pod-controller.ts';
import { type Draws, numberOf } from '../model/draws.ts';
import { MILLISECOND } from '../model/duration.ts';
import { NO_LABELS } from '../model/meta.ts';
import type { Pod } from '../model/pod.ts';
import { NO_INDEX, type Submission } from '../model/scenario.ts';
import { boundSince, timeOf, trueSince } from './recorded-times.ts';

interface DumpedPod {
  manifest: Pod;
  controller: PodController | undefined;
  /** Set if the pod is a job by itself. */
  submission: Submission | undefined;
  /** How much longer it runs, if nothing states its duration. */
  remaining: number;
}

/** Kueue puts its gates back itself, where they still belong. */
function withoutKueueGates({ metadata, spec }: Pod): Pick<Pod, 'metadata' | 'spec'> {
  const schedulingGates = spec.schedulingGates?.filter(({ name }) => !name.startsWith('kueue.x-k8s.io/'));
  return { metadata, spec: schedulingGates ? { ...spec, schedulingGates } : spec };
}

/** The pod's own template, with what is left of each of its times. */
function templateOf(cluster: Cluster, { manifest, controller, remaining }: DumpedPod, draws: Draws): PodTemplate {
  const { metadata, status } = manifest;
  const now = cluster.world.scenario.epoch * MILLISECOND;
  const template = cluster.templates.compile(
    withoutKueueGates(manifest),
    metadata.namespace ?? '',
    controller?.object.manifest.metadata,
  );
  const { timing } = template;
  const left = (time: number, since: number) => Math.max(0, time - (now - since || 0));
  const isRunning = status?.phase === 'Running';
  const isReady = isRunning && !status.conditions?.some(({ type, status }) => type === 'Ready' && status !== 'True');
  const ranSince = isRunning ? trueSince(manifest, 'Ready') || boundSince(manifest) : now;
  const duration = remaining === Infinity ? left(numberOf(timing.duration, draws), ranSince) : remaining;
  const startup = isReady ? 0 : left(numberOf(timing.startup, draws), boundSince(manifest));
  const graceLeft = metadata.deletionTimestamp ? Math.max(0, timeOf(metadata.deletionTimestamp) - now || 0) : Infinity;
  const shutdown = Math.min(graceLeft, numberOf(timing.shutdown, draws));
  return { ...template, timing: { ...timing, startup, duration, shutdown } };
}

/** The node that a DaemonSet's pod is for, which its affinity names. */
function pinnedNodeOf({ nodes }: Cluster, { manifest, controller }: DumpedPod): number {
  if (controller?.object.kind !== 'DaemonSet') return NO_NODE;
  const { nodeName, affinity } = manifest.spec;
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return nodes.find(nodeName || (terms?.[0]?.matchFields?.[0]?.values?.[0] ?? ''));
}

/** Puts a pod back as it was, whether or not its node or any quota has room for it. */
export function restorePod(cluster: Cluster, dumped: DumpedPod): void {
  const { lifecycle, nodes, admission } = cluster;
  const { manifest, submission } = dumped;
  const { name, namespace, labels = NO_LABELS } = manifest.metadata;
  const place = dumped.controller?.placeOf(name, labels);
  const controller = place && dumped.controller;
  const draws = submission?.draws ?? dumped.controller?.object.draws ?? [];
  const request: PodRequest = {
    template: templateOf(cluster, dumped, draws),
    draws,
    owner: controller ?? ownerNamed(name),
    job: controller?.object.job,
    index: place?.index ?? NO_INDEX,
    podSet: place?.podSet ?? 0,
    pinnedNode: pinnedNodeOf(cluster, dumped),
  };
  const shape = admission.shapeOf(request.template, draws);
  if (shape instanceof Refusal) {
    cluster.warn(`Pod ${namespace}/${name} of the dump is left out: ${shape.message(name)}`);
    return;
  }
  const pod = lifecycle.insert(request, shape, submission);
  controller?.enlist(pod);
  const node = nodes.find(manifest.spec.nodeName ?? '');
  if (node === NO_NODE) lifecycle.dispatch(pod);
  else {
    lifecycle.place(pod, node);
    lifecycle.bind(pod);
    // Reports tell from this how long its replacement would take.
    const { startup } = timingOf(manifest, controller?.object.manifest.metadata);
    cluster.pods.setStartup(pod, numberOf(startup, draws));
    const isUnready = manifest.status?.conditions?.some(({ type, status }) => type === 'Ready' && status !== 'True');
    if (isUnready && manifest.status?.phase === 'Running') lifecycle.setReady(pod, false);
  }
  if (!manifest.metadata.deletionTimestamp) return;
  if (controller) controller.dismiss(pod);
  else lifecycle.delete(pod);
}
