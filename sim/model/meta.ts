import type { Drawn } from './draws.ts';

export type Labels = Readonly<Record<string, string>>;

export interface OwnerReference {
  apiVersion: string;
  kind: string;
  name: string;
  uid?: string;
  controller?: boolean;
}

export interface ObjectMeta {
  name?: string;
  namespace?: string;
  labels?: Labels;
  /** Only the `kubecast/` annotations of `draws.ts` can hold a `Drawn`. Read the others with `annotationOf`. */
  annotations?: Readonly<Record<string, string | Drawn>>;
  ownerReferences?: readonly OwnerReference[];
  /** These come only from a dump of a live cluster. */
  uid?: string;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  deletionGracePeriodSeconds?: number;
}

/** Any object. It is shared and never changed in place. A namespaced one always has its namespace. */
export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: ObjectMeta & { name: string };
  /** Why it does not fit its kind's schema, in the API server's words. It then has nothing but its metadata. */
  invalid?: string;
}

export interface Condition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export interface Requirement {
  key: string;
  operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist' | 'Gt' | 'Lt';
  values?: readonly string[];
}

export interface LabelSelector {
  matchLabels?: Labels;
  matchExpressions?: readonly Requirement[];
}

export const NO_LABELS: Labels = Object.freeze({});

/** Keys are users' text, so `constructor` must not find Object's. */
export function labelOf(labels: Labels | undefined, key: string): string | undefined {
  const value = labels?.[key];
  return typeof value === 'string' ? value : undefined;
}

export function annotationOf(metadata: ObjectMeta | undefined, key: string): string | undefined {
  const value = metadata?.annotations?.[key];
  return typeof value === 'string' ? value : undefined;
}

/** Byte order, as Go compares strings, and the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}
