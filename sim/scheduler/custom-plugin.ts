import type { Labels } from '../model/meta.ts';

/** What pods made from one template have in common. CPU is in millicores and memory in bytes. */
export interface PodSpecView {
  readonly namespace: string;
  readonly labels: Labels;
  readonly priority: number;
  request(resource: string): number;
}

/** Its `labels` include those that its controller added. Times are seconds. */
export interface PodView extends PodSpecView {
  readonly name: string;
  readonly createdAt: number;
  /** How long it will run, which a real scheduler could only estimate; `Infinity` for a service. */
  readonly duration: number;
}

export interface NodeView {
  readonly name: string;
  readonly labels: Labels;
  allocatable(resource: string): number;
  /** By the pods on the node, without the one being placed. `pods` gives their number. */
  requested(resource: string): number;
}

/**
 * A policy of your own, which a KubeSchedulerConfiguration enables by name. `args` comes from its `pluginConfig`.
 * Answers must follow from the arguments alone, and the views are valid only during the call.
 */
export interface SchedulerPlugin {
  readonly name: string;
  /** Why the node will not do, or `undefined` if it will. A refusal is asked again when a pod leaves the node. */
  filter?(pod: PodSpecView, node: NodeView, args: unknown): string | undefined;
  /** From 0 to 100. */
  score?(pod: PodView, node: NodeView, args: unknown): number;
  /** Negative if `a` is to be tried before `b`. Ties go by arrival. */
  queueSort?(a: PodView, b: PodView, args: unknown): number;
}
