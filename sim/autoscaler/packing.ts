import { portsConflict } from '../cluster/host-ports.ts';
import { amountIn } from '../cluster/resources.ts';
import { matchesSelector } from '../cluster/selectors.ts';
import type { Shape } from '../cluster/shape.ts';
import { HOSTNAME_LABEL } from '../model/node.ts';
import type { NodeRules } from '../scheduler/node-rules.ts';
import type { NodeFacts } from '../scheduler/plugin.ts';
import type { Company } from './company.ts';

/** Pods that are alike, with the scheduler's filters for them. */
export interface Need {
  readonly shape: Shape;
  readonly rules: NodeRules;
  readonly count: number;
  /** Absent where no pod that is being packed minds where the others go. */
  readonly company?: Company | undefined;
}

/** Whether the first has a required anti-affinity that keeps the second off its node. */
function repels({ admitted }: Shape, { admitted: { template } }: Shape): boolean {
  const terms = admitted.spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  return terms.some(
    ({ topologyKey, labelSelector, namespaces, namespaceSelector }) =>
      topologyKey === HOSTNAME_LABEL &&
      (namespaceSelector ||
        (namespaces?.length ? namespaces : [admitted.template.namespace]).includes(template.namespace)) &&
      matchesSelector(labelSelector, template.labels),
  );
}

function exclude(a: Shape, b: Shape): boolean {
  return portsConflict(a.admitted.hostPorts, b.admitted.hostPorts) || repels(a, b) || repels(b, a);
}

/** A node, real or not, on which pods are laid out on paper. */
export class Bin {
  readonly facts: NodeFacts;
  readonly #free: number[];
  readonly #shapes = new Map<Shape, number>();

  constructor(facts: NodeFacts, allocatable: readonly number[]) {
    this.facts = facts;
    this.#free = [...allocatable];
  }

  /** How many more such pods it takes, up to `most`. */
  room({ shape, rules, company }: Need, most: number): number {
    const { requests } = shape;
    let room = most;
    for (let resource = 0; resource < requests.length && room > 0; resource++)
      if (requests[resource] > 0) room = Math.min(room, Math.floor((this.#free[resource] ?? 0) / requests[resource]));
    if (room > 0 && company) room = Math.min(room, company.room(this.facts));
    if (room <= 0 || !rules.suits(this.facts)) return 0;
    for (const other of this.#shapes.keys()) if (exclude(shape, other)) return 0;
    return exclude(shape, shape) ? 1 : room;
  }

  /** A negative count takes pods away. */
  add(shape: Shape, count: number): void {
    for (let resource = 0; resource < this.#free.length; resource++)
      this.#free[resource] -= count * amountIn(shape.requests, resource);
    const total = (this.#shapes.get(shape) ?? 0) + count;
    if (total > 0) this.#shapes.set(shape, total);
    else this.#shapes.delete(shape);
  }
}

export interface Placement<Of extends Need, On extends Bin> {
  need: Of;
  bin: On;
  count: number;
}

/** First fit. Where no bin has room, `open` may give a new one, which joins `bins`. */
export function pack<Of extends Need, On extends Bin>(
  needs: Iterable<Of>,
  bins: On[],
  open?: (need: Of) => On | undefined,
): Placement<Of, On>[] {
  const placements = [];
  for (const need of needs)
    for (let at = 0, left = need.count, leftAtFirstBin = left; left > 0; at++) {
      // Pods that went to one domain may have made room in another.
      if (at === bins.length && left < leftAtFirstBin && need.company?.isSpread) {
        at = 0;
        leftAtFirstBin = left;
      }
      const bin = bins.at(at) ?? open?.(need);
      if (!bin) break;
      bins[at] = bin;
      const count = bin.room(need, left);
      if (count === 0) continue;
      bin.add(need.shape, count);
      need.company?.add(bin.facts, count);
      placements.push({ need, bin, count });
      left -= count;
    }
  return placements;
}
