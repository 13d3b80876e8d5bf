import type { LabelSelector, Labels, Manifest } from './meta.ts';
import type { Taint } from './node.ts';
import type { TaintEffect } from './pod.ts';

export interface FieldRequirement {
  path: string;
  value: string;
  isEqual: boolean;
}

/** One object by name, or else every object of the kind that the selectors match. */
export interface Target {
  kind: string;
  /** Absent for a kind without namespaces, and under `--all-namespaces`. */
  namespace?: string;
  name?: string;
  selector?: LabelSelector;
  fields?: readonly FieldRequirement[];
}

interface Targeted<Verb> {
  verb: Verb;
  targets: readonly Target[];
}

export interface TaintAction extends Targeted<'taint'> {
  add: readonly Taint[];
  /** Without an effect, every taint of the key goes. */
  remove: readonly { key: string; effect?: TaintEffect }[];
  overwrite: boolean;
}

export interface LabelAction extends Targeted<'label'> {
  set: Labels;
  remove: readonly string[];
  overwrite: boolean;
}

/** Times are microseconds. */
export interface DrainAction extends Targeted<'drain'> {
  force: boolean;
  ignoreDaemonSets: boolean;
  deleteEmptyDirData: boolean;
  disableEviction: boolean;
  podSelector?: LabelSelector;
  /** Absent for each pod's own. */
  gracePeriod?: number;
  /** For each node; `Infinity` for none. */
  timeout: number;
  /** A pod that has been terminating for longer is not waited for; `Infinity` for none. */
  skipWaitAfter: number;
}

export interface ScaleAction extends Targeted<'scale'> {
  replicas: number;
  currentReplicas?: number;
}

export interface DeleteAction extends Targeted<'delete'> {
  cascade: 'background' | 'foreground' | 'orphan';
  /** Microseconds; absent for each pod's own. */
  gracePeriod?: number;
  ignoreNotFound: boolean;
}

/** Also what `set` and `rollout restart` come to. */
export interface PatchAction extends Targeted<'patch'> {
  /** Takes a manifest without variables and returns a decoded one, or throws a `StepRefusal`. */
  patch(live: Manifest, now: number): Manifest;
}

interface CreateAction {
  verb: 'create';
  manifests: readonly Manifest[];
}

export interface ApplyAction {
  verb: 'apply';
  manifests: readonly Manifest[];
  /** Sets what `applied` states and drops what only `lastApplied` stated. The rest of `live` stays. */
  merge(live: Manifest, lastApplied: Manifest, applied: Manifest): Manifest;
}

export type Action =
  | TaintAction
  | LabelAction
  | Targeted<'cordon' | 'uncordon'>
  | Targeted<'fail' | 'recover'>
  | DrainAction
  | ScaleAction
  | DeleteAction
  | PatchAction
  | CreateAction
  | ApplyAction;

export interface Step {
  /** Microseconds. */
  at: number;
  /** As the user wrote it, such as `drain node01` or `fail node05`. */
  command: string;
  action: Action;
}

/** kubectl or the API server would refuse a step, or one object of it, at this moment. */
export class StepRefusal extends Error {}
