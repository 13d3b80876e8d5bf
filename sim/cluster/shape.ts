import type { ClassDefaults } from '../admission/pod-defaults.ts';
import type { PodResources } from '../admission/pod-resources.ts';
import type { Draws } from '../model/draws.ts';
import type { PodSpec } from '../model/pod.ts';
import type { HostPort } from './host-ports.ts';
import type { PodTemplate } from './pod-template.ts';
import type { ResourceVector } from './resources.ts';

export type QosClass = 'Guaranteed' | 'Burstable' | 'BestEffort';

/** What admission makes of a template, whatever its drawn amounts. Shapes that differ only in requests share it. */
export interface AdmittedTemplate {
  /** Small and dense within a cluster, for caches. */
  readonly id: number;
  readonly template: PodTemplate;
  /** With priority, default tolerations and its RuntimeClass applied. Its containers' resources are as written. */
  readonly spec: PodSpec;
  readonly priority: number;
  /** What every pod is asked. Specs differ in their layout, which makes them slow to read. */
  readonly isGated: boolean;
  readonly namesNode: boolean;
  readonly hasDeadline: boolean;
  readonly mayPreempt: boolean;
  readonly hasPodAffinity: boolean;
  readonly hostPorts: readonly HostPort[];
  /** Each container's requests and limits, as defaulted. */
  readonly resources: PodResources;
  readonly defaults: ClassDefaults;
  /** Unshared shapes whose pods have gone, to be filled in anew. Collecting them would cost as much as scheduling does. */
  readonly spareShapes: Shape[];
}

/** The `id` of a shape that is made for one submission, as too many differ to keep them all. */
export const UNSHARED = -1;

/** All that scheduling needs to know of a pod. Pods that are alike share one. */
export interface Shape {
  /** Small and dense within a cluster, for caches; or `UNSHARED`. */
  readonly id: number;
  readonly admitted: AdmittedTemplate;
  /** The whole pod's, with init containers, overhead and 1 of `PODS`. */
  readonly requests: ResourceVector;
  /** As `requests` without pod-level ones, but a container that states none counts as 100m and 200Mi. */
  readonly scoringCpu: number;
  readonly scoringMemory: number;
  /** The same, once it is on a node. They differ only for a pod with pod-level requests. */
  readonly residentCpu: number;
  readonly residentMemory: number;
  readonly qos: QosClass;
  /** Enough to work out each container's resources again. */
  readonly draws: Draws;
  /** Whether it is unshared and was handed out only once. */
  isSole: boolean;
}

/** For a pod that has ended, if nothing else can have kept its shape: it never waited, and was never asked about. */
export function recycle(shape: Shape): void {
  if (shape.isSole === true) shape.admitted.spareShapes.push(shape);
}
