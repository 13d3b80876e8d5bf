import type { CohortManifest } from '../model/kueue.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import { Cohort, type QuotaNode, weightOf } from './quota-node.ts';

/** The cohorts by name: those defined, and those that are only named as a parent. */
export function cohortsOf(
  manifests: readonly CohortManifest[],
  named: readonly string[],
  setQuotas: (cohort: Cohort, manifest: CohortManifest) => void,
): Map<string, Cohort> {
  const cohorts = new Map<string, Cohort>();
  const cohortOf = (name: string) => {
    const cohort = cohorts.get(name) ?? new Cohort(name);
    cohorts.set(name, cohort);
    return cohort;
  };
  for (const manifest of manifests) {
    const cohort = cohortOf(manifest.metadata.name);
    const { parentName, fairSharing } = manifest.spec ?? {};
    cohort.parent = parentName ? cohortOf(parentName) : undefined;
    cohort.weight = weightOf(fairSharing);
    setQuotas(cohort, manifest);
  }
  for (const name of named) cohortOf(name);
  for (const cohort of cohorts.values()) cohort.parent?.cohorts.push(cohort);
  return cohorts;
}

/** Parents first. Those in or below a cycle have no root, and are left out. */
export function topDown(cohorts: Iterable<Cohort>): Cohort[] {
  const order = [...cohorts].filter(({ parent }) => !parent);
  for (const cohort of order) for (const child of cohort.cohorts) order.push(child);
  return order;
}

/** Links the quotas of nodes whose parents are set, and sums up their quota and usage. */
export function linkQuotas(cohortsTopDown: readonly Cohort[], queues: readonly ClusterQueue[]): void {
  const nodes: QuotaNode[] = [...cohortsTopDown, ...queues];
  for (const node of nodes) for (const quota of node.quotas) quota.subtree = quota.nominal;
  for (const node of nodes.toReversed()) node.joinParent();
  for (const node of nodes) node.inherit();
  for (const queue of queues) if (queue.isActive) queue.parent?.queues.push(queue);
  for (const cohort of cohortsTopDown.toReversed())
    cohort.height = cohort.cohorts.reduce(
      (most, { height }) => Math.max(most, height + 1),
      Math.min(1, cohort.queues.length),
    );
}
