import { NO_NODE } from '../../cluster/node-table.ts';
import { PodFlag, PodPhase, type PodTable } from '../../cluster/pod-table.ts';
import { annotationOf } from '../../model/meta.ts';
import { KueueAnnotation } from './labels.ts';

/** Pods of one group that are alike, and so one pod set. Its sets are in order of joining. */
export interface Role {
  readonly name: string;
  /** Those that have neither failed nor been deleted before they had a node. */
  readonly runnable: Set<number>;
  /** The others, until they are replaced. */
  readonly failed: Set<number>;
  succeeded: number;
}

interface Member {
  readonly role: Role;
  readonly isRetriable: boolean;
  phase: number;
  isRunnable: boolean;
  isReady: boolean;
}

/** A pod group's pods, counted as they change so that a sync need not look at them all. */
export class GroupMembers {
  readonly roles = new Map<string, Role>();
  /** Those that have not stopped; that are in the phase Running, even if terminating; and so on. */
  active = 0;
  running = 0;
  ready = 0;
  succeeded = 0;
  runnable = 0;
  unretriable = 0;
  readonly #pods: PodTable;
  readonly #members = new Map<number, Member>();

  constructor(pods: PodTable) {
    this.#pods = pods;
  }

  get size(): number {
    return this.#members.size;
  }

  list(): number[] {
    return [...this.#members.keys()];
  }

  roleOf(pod: number): Role | undefined {
    return this.#members.get(pod)?.role;
  }

  /** For pods that succeeded before a dump was taken. */
  credit(roleName: string, succeeded: number): void {
    this.#role(roleName).succeeded += succeeded;
    this.succeeded += succeeded;
  }

  #role(name: string): Role {
    const role = this.roles.get(name) ?? { name, runnable: new Set(), failed: new Set(), succeeded: 0 };
    this.roles.set(name, role);
    return role;
  }

  add(pod: number, roleName: string): void {
    const role = this.#role(roleName);
    const { metadata } = this.#pods.shape[pod].admitted.template;
    const isRetriable = annotationOf(metadata, KueueAnnotation.Retriable) !== 'false';
    const member = { role, isRetriable, phase: PodPhase.Pending, isRunnable: true, isReady: false };
    this.#members.set(pod, member);
    role.runnable.add(pod);
    this.#count(member, 1);
  }

  update(pod: number): void {
    const member = this.#members.get(pod);
    if (!member) return;
    this.#count(member, -1);
    member.phase = this.#pods.phase[pod];
    const isAbandoned = this.#pods.has(pod, PodFlag.Deleted) && this.#pods.node(pod) === NO_NODE;
    member.isRunnable &&= member.phase !== PodPhase.Failed && !isAbandoned;
    member.isReady = member.phase <= PodPhase.Running && this.#pods.has(pod, PodFlag.Ready);
    this.#count(member, 1);
    if (!member.isRunnable && member.role.runnable.delete(pod)) member.role.failed.add(pod);
  }

  remove(pod: number): void {
    const member = this.#members.get(pod);
    if (!member) return;
    this.#members.delete(pod);
    this.#count(member, -1);
    member.role.runnable.delete(pod);
    member.role.failed.delete(pod);
  }

  #count({ role, phase, isRunnable, isReady, isRetriable }: Member, change: number): void {
    if (phase <= PodPhase.Running) this.active += change;
    if (phase === PodPhase.Running) this.running += change;
    if (isRunnable) this.runnable += change;
    if (isReady) this.ready += change;
    if (!isRetriable) this.unretriable += change;
    if (phase !== PodPhase.Succeeded) return;
    this.succeeded += change;
    role.succeeded += change;
  }
}
