import type { Labels } from '../../model/meta.ts';
import type { Workload } from '../workload.ts';
import type { FlavorTopology } from './flavor-topology.ts';
import type { Leaf } from './leaf.ts';
import type { TopologyPlacement } from './placement.ts';

export const NO_RANK = -1;
const NO_SEATS: readonly Seats[] = [];

/** One pod set's room in one leaf. */
export interface Seats {
  readonly podSet: number;
  readonly topology: FlavorTopology;
  readonly leaf: Leaf;
  /** Its position among its pod set's. */
  position: number;
  /** Its pods have the ranks below this that no earlier one has. */
  rankLimit: number;
  count: number;
  /** By pods that have not stopped, also those of an earlier admission. */
  taken: number;
}

interface GatedPod {
  pod: number;
  sequence: number;
  podSet: number;
  rank: number;
}

/** Which of a job's assigned places its pods have taken. It lasts through the job's admissions. */
export class Seating {
  /** Set while the job is admitted. */
  workload: Workload | undefined = undefined;
  /** The hostname of a failed node that is about to be replaced. */
  unhealthyNode: string | undefined = undefined;
  gated: GatedPod[] | undefined = undefined;
  /** By pod set. */
  rows: (Seats[] | undefined)[] = [];
  /** By pod set: no earlier seats are vacant. */
  readonly #firstVacant: number[] = [];
  /** Seats that are no longer assigned, but still taken. */
  #lingering: Seats[] | undefined = undefined;

  open(workload: Workload, placement: TopologyPlacement): void {
    this.#checkOut();
    this.workload = workload;
    this.unhealthyNode = undefined;
    const earlier = this.rows.length > 0 ? this.#takenSeats() : undefined;
    this.rows = [];
    for (const { index: podSet, need, allotments } of placement.podSets) {
      let rankLimit = 0;
      this.#firstVacant[podSet] = 0;
      this.rows[podSet] = allotments.map(({ leaf, pods: count }, position) => {
        rankLimit += count;
        if (need.topology.isByHostname) leaf.guests.push(this);
        const kept = earlier?.[podSet]?.get(leaf);
        if (!kept) return { podSet, topology: need.topology, leaf, position, rankLimit, count, taken: 0 };
        earlier?.[podSet].delete(leaf);
        return Object.assign(kept, { position, rankLimit, count });
      });
    }
    this.#lingering = earlier?.flatMap((seats) => [...seats.values()]);
  }

  close(): void {
    this.#checkOut();
    this.workload = this.gated = undefined;
  }

  #checkOut(): void {
    if (!this.workload) return;
    for (const row of this.rows)
      for (const { topology, leaf } of row ?? NO_SEATS) {
        if (!topology.isByHostname) break;
        const { guests } = leaf;
        guests[guests.indexOf(this)] = guests[guests.length - 1];
        guests.pop();
      }
  }

  #takenSeats(): Map<Leaf, Seats>[] {
    const taken: Map<Leaf, Seats>[] = [];
    for (const seats of [...this.rows.flat(), ...(this.#lingering ?? [])]) {
      if (!seats?.taken) continue;
      taken[seats.podSet] ??= new Map();
      taken[seats.podSet].set(seats.leaf, seats);
    }
    return taken;
  }

  /** The seats of that rank if one of them is free, or else the first that are. */
  vacancy(podSet: number, rank: number): Seats | undefined {
    const row = this.rows[podSet] ?? NO_SEATS;
    const own = rank === NO_RANK ? undefined : seatsOfRank(row, rank);
    if (own && this.#isVacant(own)) return own;
    let first = this.#firstVacant[podSet];
    while (first < row.length && row[first].taken >= row[first].count) first++;
    this.#firstVacant[podSet] = first;
    for (; first < row.length; first++) if (this.#isVacant(row[first])) return row[first];
    return undefined;
  }

  leave(seats: Seats): void {
    seats.taken--;
    if (seats.position < this.#firstVacant[seats.podSet]) this.#firstVacant[seats.podSet] = seats.position;
  }

  #isVacant({ taken, count, leaf }: Seats): boolean {
    return taken < count && (this.unhealthyNode === undefined || this.unhealthyNode !== leaf.values.at(-1));
  }
}

function seatsOfRank(row: readonly Seats[], rank: number): Seats | undefined {
  let low = 0;
  for (let high = row.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (row[middle].rankLimit > rank) high = middle;
    else low = middle + 1;
  }
  return row.at(low);
}

/** The node labels that keep a pod to its seats. */
export function nodeSelectorOf({ topology, leaf }: Seats): Labels {
  const values = topology.assignedValues(leaf);
  return Object.fromEntries(topology.assignedLevels.map((level, position) => [level, values[position]]));
}
