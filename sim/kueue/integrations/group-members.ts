import { PodFlag, PodPhase, type PodTable } from '../../cluster/pod-table.ts';
import type { AdmittedTemplate, Shape } from '../../cluster/shape.ts';
import { hashOf } from '../../controllers/names.ts';
import { annotationOf } from '../../model/meta.ts';
import { KueueAnnotation } from './labels.ts';

/** Pods of one group that are alike, and so one pod set. Its sets are in order of joining. */
export interface Role {
  readonly name: string;
  /** Those that have not failed. */
  readonly runnable: Set<number>;
  /** Those that have, until they are replaced. */
  readonly failed: Set<number>;
  succeeded: number;
}

interface Member {
  readonly role: Role;
  readonly isRetriable: boolean;
  phase: number;
  isReady: boolean;
}

const ROLE_NAME_LENGTH = 8;

function constraintsOf({ spec, priority, hostPorts }: AdmittedTemplate): unknown[] {
  const { nodeSelector, affinity, tolerations, runtimeClassName, topologySpreadConstraints } = spec;
  return [priority, hostPorts, nodeSelector, affinity, tolerations, runtimeClassName, topologySpreadConstraints];
}

/** Pods that ask for the same, wherever they differ otherwise, get the same name. */
export function roleNameOf({ admitted, requests }: Shape): string {
  const stated = annotationOf(admitted.template.metadata, KueueAnnotation.Role);
  return stated ?? hashOf(JSON.stringify([requests, constraintsOf(admitted)])).slice(0, ROLE_NAME_LENGTH);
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
    const member = { role, isRetriable, phase: PodPhase.Pending, isReady: false };
    this.#members.set(pod, member);
    role.runnable.add(pod);
    this.#count(member, 1);
  }

  update(pod: number): void {
    const member = this.#members.get(pod);
    if (!member) return;
    this.#count(member, -1);
    member.phase = this.#pods.phase[pod];
    member.isReady = member.phase === PodPhase.Running && this.#pods.has(pod, PodFlag.Ready);
    this.#count(member, 1);
    if (member.phase === PodPhase.Failed && member.role.runnable.delete(pod)) member.role.failed.add(pod);
  }

  remove(pod: number): void {
    const member = this.#members.get(pod);
    if (!member) return;
    this.#members.delete(pod);
    this.#count(member, -1);
    member.role.runnable.delete(pod);
    member.role.failed.delete(pod);
  }

  #count({ role, phase, isReady, isRetriable }: Member, change: number): void {
    if (phase <= PodPhase.Running) this.active += change;
    if (phase === PodPhase.Running) this.running += change;
    if (phase !== PodPhase.Failed) this.runnable += change;
    if (isReady) this.ready += change;
    if (!isRetriable) this.unretriable += change;
    if (phase !== PodPhase.Succeeded) return;
    this.succeeded += change;
    role.succeeded += change;
  }
}
