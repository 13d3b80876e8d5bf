import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { Attempt } from './attempt.ts';
import { type FilterVerdict, isRefusal, judge } from './explanation.ts';
import { couldHold } from './plugins/default-preemption.ts';
import { namedNodes } from './plugins/node-affinity.ts';
import { FIT } from './profile.ts';

const NOT_HELPFUL = 'Preemption is not helpful for scheduling';
const NO_VICTIMS = 'No preemption victims found for incoming pod';

class Tally {
  readonly #counts = new Map<string, number>();

  add(reasons: readonly string[]): void {
    for (const reason of reasons) this.#counts.set(reason, (this.#counts.get(reason) ?? 0) + 1);
  }

  /** Sorted as text, count first. */
  toString(): string {
    return [...this.#counts]
      .map(([reason, count]) => `${count} ${reason}`)
      .sort()
      .join(', ');
  }
}

/** The message of a pod's PodScheduled condition. Each node gives the reasons of the first filter that it fails. */
export function fitError(cluster: Cluster, attempt: Attempt): string {
  const { nodes, pods } = cluster;
  if (nodes.count === 0) return 'no nodes available to schedule pods';
  const verdictsOn = judge(cluster, attempt);
  const refusals = new Tally();
  const obstacles = new Tally();
  for (const node of nodes.list()) {
    const refusal = verdictsOn(node).find(isRefusal);
    if (!refusal) continue;
    refusals.add(refusal.reasons);
    obstacles.add(
      isResolvable(cluster, attempt, node, refusal) ? obstacleOn(cluster, attempt, node, verdictsOn) : [NOT_HELPFUL],
    );
  }
  const heading = `0/${nodes.count} nodes are available:`;
  // The last words are upstream's too: the error of a PostFilter plugin whose PreFilter never ran.
  if (namedNodes(pods.shape[attempt.pod].admitted.spec)?.size === 0)
    return `${heading} pod affinity terms conflict. not found`;
  const message = `${heading} ${refusals}.`;
  if (!attempt.demand.profile.preemption) return message;
  const outcome = !attempt.mayPreempt
    ? 'not eligible due to preemptionPolicy=Never.'
    : attempt.nominatedNode !== NO_NODE
      ? 'not eligible due to a terminating pod on the nominated node.'
      : `${heading} ${obstacles}.`;
  return `${message} no new claims to deallocate, preemption: ${outcome}`;
}

function isResolvable(
  { nodes }: Cluster,
  { demand, filters, limits }: Attempt,
  node: number,
  { plugin, reasons }: FilterVerdict,
): boolean {
  if (plugin === FIT) return couldHold(nodes, node, demand.requests);
  const isFinal = limits.some(({ rule }) => rule.refusalIfUnlabelled === reasons[0]);
  return !isFinal && filters.some((filter) => filter.plugin === plugin);
}

/** What would still be wrong with all pods of lower priority gone. */
function obstacleOn(
  { pods }: Cluster,
  attempt: Attempt,
  node: number,
  verdictsOn: (node: number) => FilterVerdict[],
): string[] {
  const lower = pods.on(node).filter((pod) => pods.priority(pod) < attempt.demand.priority);
  if (lower.length === 0) return [NO_VICTIMS];
  for (const pod of lower) attempt.suppose(pod, node, -1);
  const reasons = verdictsOn(node).find(isRefusal)?.reasons ?? [];
  for (const pod of lower) attempt.suppose(pod, node, 1);
  return reasons;
}
