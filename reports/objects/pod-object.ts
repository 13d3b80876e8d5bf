import { storedSpec } from '../../sim/admission/pod-resources.ts';
import { uidOf } from '../../sim/cluster/api-object.ts';
import { Gate, PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import type { Shape } from '../../sim/cluster/shape.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import type { Components } from '../../sim/components.ts';
import { COLLECTION_PERIOD } from '../../sim/controllers/pod-gc.ts';
import { Drawn } from '../../sim/model/draws.ts';
import { formatDuration, SECOND } from '../../sim/model/duration.ts';
import type { Condition } from '../../sim/model/meta.ts';
import type { Pod, PodSpec } from '../../sim/model/pod.ts';
import { ownerReferenceTo } from './stored-object.ts';

const MOST_TIMESTAMPS = 200_000;
const PHASES = ['', 'Pending', 'Pending', 'Pending', 'Running', 'Succeeded', 'Failed'];
const KUEUE_GATES = [
  { gate: Gate.KueueAdmission, name: 'kueue.x-k8s.io/admission' },
  { gate: Gate.KueueTopology, name: 'kueue.x-k8s.io/topology' },
];

/** Makes pods as the API would return them. */
export class PodObjects {
  readonly #components: Components;
  /** By second. Formatting dates would otherwise be most of the work. */
  readonly #timestamps = new Map<number, string>();
  readonly #specs = new WeakMap<Shape, PodSpec>();

  constructor(components: Components) {
    this.#components = components;
  }

  of(pod: number): Pod {
    const { pods } = this.#components.cluster;
    const spec = { ...this.#specOf(pods.shape[pod]), nodeName: this.#nodeName(pod), schedulingGates: this.#gates(pod) };
    const metadata = this.#metadata(pod);
    const { labels, annotations, nodeSelector } = this.#components.integrations?.additionsTo(pod) ?? {};
    if (labels) metadata.labels = { ...labels, ...metadata.labels };
    if (annotations) metadata.annotations = { ...annotations, ...metadata.annotations };
    if (nodeSelector) spec.nodeSelector = { ...spec.nodeSelector, ...nodeSelector };
    return { apiVersion: 'v1', kind: 'Pod', metadata, spec, status: this.#status(pod, spec) };
  }

  #timestamp(time: number): string {
    const second = Math.floor(time / SECOND);
    let timestamp = this.#timestamps.get(second);
    if (timestamp === undefined) {
      if (this.#timestamps.size === MOST_TIMESTAMPS) this.#timestamps.clear();
      timestamp = timestampOf(this.#components.cluster, time);
      this.#timestamps.set(second, timestamp);
    }
    return timestamp;
  }

  #metadata(pod: number): Pod['metadata'] {
    const { pods } = this.#components.cluster;
    const { metadata } = pods.shape[pod].admitted.template;
    const owner = pods.owner[pod].object;
    const { deletedAt, gracePeriod = 0 } = pods.details(pod);
    return {
      name: pods.name(pod),
      namespace: pods.namespace(pod),
      uid: metadata.uid ?? uidOf(pods.sequence(pod)),
      creationTimestamp: metadata.creationTimestamp ?? this.#timestamp(pods.createdAt(pod)),
      deletionTimestamp: deletedAt === undefined ? undefined : this.#timestamp(deletedAt + gracePeriod),
      deletionGracePeriodSeconds: deletedAt === undefined ? undefined : Math.ceil(gracePeriod / SECOND),
      labels: pods.labels(pod),
      annotations: this.#annotations(pod),
      ownerReferences: owner ? [ownerReferenceTo(owner)] : metadata.ownerReferences,
    };
  }

  /** A shape does not keep what was drawn for a pod's timing; the pod's row does. */
  #annotations(pod: number): Record<string, string> | undefined {
    const { pods } = this.#components.cluster;
    const { annotations } = pods.shape[pod].admitted.template.metadata;
    if (!annotations) return undefined;
    const spell = (time: number) => (time === Infinity ? 'never' : formatDuration(time));
    const drawn = (key: string) => {
      if (key === 'kubecast/exit-code') return String(pods.exitCode(pod));
      if (key === 'kubecast/checkpoint') return spell(pods.job(pod)?.checkpoint ?? 0);
      if (key === 'kubecast/startup') return spell(pods.startup(pod));
      return spell(key === 'kubecast/shutdown' ? pods.shutdown(pod) : pods.duration(pod));
    };
    return Object.fromEntries(
      Object.entries(annotations).map(([key, value]) => [key, value instanceof Drawn ? drawn(key) : value]),
    );
  }

  #specOf(shape: Shape): PodSpec {
    let spec = this.#specs.get(shape);
    if (!spec) {
      spec = { restartPolicy: 'Always', ...storedSpec(shape.admitted.spec, shape.admitted.resources, shape.draws) };
      this.#specs.set(shape, spec);
    }
    return spec;
  }

  #nodeName(pod: number): string | undefined {
    const { pods, nodes } = this.#components.cluster;
    const isBound = pods.boundAt(pod) >= 0;
    return (
      pods.details(pod).nodeName ?? (isBound ? nodes.name[pods.node(pod)] : pods.shape[pod].admitted.spec.nodeName)
    );
  }

  #gates(pod: number): PodSpec['schedulingGates'] {
    const { pods } = this.#components.cluster;
    const gates = pods.gates(pod);
    if (gates === 0) return undefined;
    const stated = gates & Gate.Stated ? (pods.shape[pod].admitted.spec.schedulingGates ?? []) : [];
    return [...stated, ...KUEUE_GATES.filter(({ gate }) => gates & gate).map(({ name }) => ({ name }))];
  }

  #status(pod: number, spec: PodSpec) {
    const { cluster } = this.#components;
    const { pods } = cluster;
    const { reason, message } = pods.details(pod);
    const isBound = pods.boundAt(pod) >= 0;
    return {
      phase: this.#phase(pod),
      reason,
      message,
      nominatedNodeName: cluster.nodes.name[this.#components.scheduler.nominatedNode(pod)],
      qosClass: pods.shape[pod].qos,
      startTime: isBound ? this.#timestamp(pods.boundAt(pod)) : undefined,
      conditions: isBound ? this.#boundConditions(pod) : this.#unboundConditions(pod),
      containerStatuses: isBound ? this.#containerStatuses(pod, spec) : undefined,
    };
  }

  /** A pod that is deleted before it has a node, and kept by a finalizer, is Pending until the collector's next round. */
  #phase(pod: number): string {
    const { pods, engine } = this.#components.cluster;
    const { deletedAt } = pods.details(pod);
    if (deletedAt === undefined || pods.boundAt(pod) >= 0) return PHASES[pods.phase[pod]];
    return engine.now < (Math.floor(deletedAt / COLLECTION_PERIOD) + 1) * COLLECTION_PERIOD ? 'Pending' : 'Failed';
  }

  #unboundConditions(pod: number): Condition[] | undefined {
    const { pods } = this.#components.cluster;
    const waits = (reason: string, message: string) => [{ type: 'PodScheduled', status: 'False', reason, message }];
    if (pods.gates(pod) !== 0)
      return waits('SchedulingGated', 'Scheduling is blocked due to non-empty scheduling gates');
    if (pods.phase[pod] !== PodPhase.Pending || !(pods.schedulableAt(pod) >= 0)) return undefined;
    const message = this.#components.scheduler.unschedulableMessage(pod);
    return message === undefined ? undefined : waits('Unschedulable', message);
  }

  #boundConditions(pod: number): Condition[] {
    const { pods } = this.#components.cluster;
    const status = pods.has(pod, PodFlag.Ready) ? 'True' : 'False';
    const readyAt = status === 'True' ? this.#timestamp(pods.startedAt(pod)) : undefined;
    const { disruption } = pods.details(pod);
    return [
      ...(disruption ? [{ type: 'DisruptionTarget', status: 'True', reason: disruption }] : []),
      { type: 'Ready', status, lastTransitionTime: readyAt },
      { type: 'ContainersReady', status, lastTransitionTime: readyAt },
      { type: 'PodScheduled', status: 'True', lastTransitionTime: this.#timestamp(pods.boundAt(pod)) },
    ];
  }

  #containerStatuses(pod: number, spec: PodSpec): object[] {
    const { pods } = this.#components.cluster;
    const shared = {
      ready: pods.has(pod, PodFlag.Ready),
      restartCount: pods.details(pod).restarts ?? 0,
      state: this.#containerState(pod),
    };
    return spec.containers.map(({ name, image }) => ({ name, image, ...shared }));
  }

  #containerState(pod: number): object {
    const { cluster } = this.#components;
    const { pods } = cluster;
    if (pods.phase[pod] === PodPhase.Starting) return { waiting: { reason: 'ContainerCreating' } };
    const startedAt = pods.startedAt(pod) >= 0 ? this.#timestamp(pods.startedAt(pod)) : undefined;
    if (pods.phase[pod] === PodPhase.Running) {
      const isBackingOff =
        !pods.has(pod, PodFlag.Ready) && pods.details(pod).restarts && cluster.nodes.isResponding[pods.node(pod)];
      return isBackingOff ? { waiting: { reason: 'CrashLoopBackOff' } } : { running: { startedAt } };
    }
    const exitCode = pods.exitCode(pod);
    const finishedAt = this.#timestamp(pods.stoppedAt(pod));
    return { terminated: { exitCode, reason: exitCode === 0 ? 'Completed' : 'Error', startedAt, finishedAt } };
  }
}
