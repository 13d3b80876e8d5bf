import TinyQueue from 'tinyqueue';
import type { Entry } from './entry.ts';
import { addUsage, removeUsage } from './quota.ts';
import type { QuotaNode } from './quota-node.ts';
import { NO_USAGE } from './workload.ts';

export type EntryComparator = (a: Entry, b: Entry) => number;

/** The last word between entries. Without `PrioritySortingWithinCohort`, priority counts only within a queue. */
export function byPriorityAndTime(usesPriority: boolean): EntryComparator {
  return ({ workload: a }, { workload: b }) =>
    (usesPriority ? b.priority - a.priority : 0) || a.queuedAt - b.queuedAt || a.sequence - b.sequence;
}

/** An entry, with the share that it would give each node from the root down to its queue. */
interface Contender {
  readonly entry: Entry;
  readonly path: readonly QuotaNode[];
  readonly shares: readonly number[];
}

/**
 * One tree's entries under fair sharing. In each cohort, every child puts forward its best entry, and the one that
 * leaves its child the lowest share wins. The order holds until usage changes.
 */
export function fairOrder(entries: readonly Entry[], breakTie: EntryComparator): Entry[] {
  const contenders = entries.map((entry) => {
    const path: QuotaNode[] = [];
    for (let node: QuotaNode | undefined = entry.queue; node; node = node.parent) path.unshift(node);
    const usage = entry.assignment?.usage ?? NO_USAGE;
    addUsage(usage);
    const shares = path.map((node) => node.share());
    removeUsage(usage);
    return { entry, path, shares };
  });
  return ranked(contenders, 1, breakTie).map(({ entry }) => entry);
}

function ranked(contenders: Contender[], depth: number, breakTie: EntryComparator): Contender[] {
  if (contenders.length <= 1) return contenders;
  const byChild = new Map<QuotaNode, Contender[]>();
  for (const contender of contenders) {
    const child = contender.path[depth];
    if (!byChild.get(child)?.push(contender)) byChild.set(child, [contender]);
  }
  const lines = new TinyQueue(
    [...byChild.values()].map((members) => ({ members: ranked(members, depth + 1, breakTie), next: 0 })),
    (first, second) => {
      const a = first.members[first.next];
      const b = second.members[second.next];
      return a.shares[depth] - b.shares[depth] || breakTie(a.entry, b.entry);
    },
  );
  const order: Contender[] = [];
  for (let line = lines.pop(); line; line = lines.pop()) {
    order.push(line.members[line.next++]);
    if (line.next < line.members.length) lines.push(line);
  }
  return order;
}
