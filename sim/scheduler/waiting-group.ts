import { NO_NODE } from '../cluster/node-table.ts';
import type { Shape } from '../cluster/shape.ts';
import type { WaitClock } from '../cluster/wait-clock.ts';
import { NO_SLOT } from '../engine/roster.ts';
import type { PodView } from './custom-plugin.ts';
import type { Demand } from './demand.ts';
import type { Level } from './level.ts';
import { Line } from './line.ts';
import { NO_ROW, type Requester } from './request-tree.ts';

/** A pod's place in the queue. It outlives the pod's row, as heaps drop it only when it surfaces. */
export interface Entry {
  readonly pod: number;
  readonly priority: number;
  readonly since: number;
  readonly sequence: number;
  /** Only for a custom order. */
  readonly view: PodView | undefined;
  group: WaitingGroup | undefined;
  /** It has left a group. */
  isSpent: boolean;
}

export type Order = (a: Entry, b: Entry) => number;
export type GroupKey = Shape | string | number;

export function byArrival(a: Entry, b: Entry): number {
  return a.since - b.since || a.sequence - b.sequence;
}

export function prioritySort(a: Entry, b: Entry): number {
  return b.priority - a.priority || byArrival(a, b);
}

/** Pods that any node takes or refuses alike, so that only the first is ever tried. */
export class WaitingGroup implements Requester {
  readonly key: GroupKey;
  readonly request: Float64Array;
  readonly hasVolumes: boolean;
  head: Entry;
  size = 1;
  /** While it is, only nodes that were freed since are worth trying. */
  isParked = false;
  clock: WaitClock | undefined = undefined;
  /** While it is parked and room on any node could help. */
  level: Level | undefined = undefined;
  /** The one that it is pinned or nominated to. */
  node = NO_NODE;
  nextAtNode: WaitingGroup | undefined = undefined;
  slot = NO_SLOT;
  readonly sequence: number;
  leaf = NO_ROW;
  readonly #order: Order;
  #rest: Line<Entry> | undefined = undefined;

  constructor(key: GroupKey, { requests, rules }: Demand, head: Entry, order: Order) {
    this.key = key;
    this.sequence = head.sequence;
    this.request = requests;
    this.hasVolumes = rules.needs.volumes.length > 0;
    this.head = head;
    this.#order = order;
    head.group = this;
  }

  add(entry: Entry): void {
    const isFirst = this.#order(entry, this.head) < 0;
    this.#rest ??= new Line(this.#order);
    this.#rest.push(isFirst ? this.head : entry);
    if (isFirst) this.head = entry;
    entry.group = this;
    this.size++;
  }

  remove(entry: Entry): void {
    entry.group = undefined;
    entry.isSpent = true;
    this.size--;
    while (this.size > 0 && this.head.group !== this) this.head = this.#rest?.pop() ?? entry;
  }

  /** In no order. */
  entries(): Entry[] {
    return [this.head, ...(this.#rest?.entries() ?? [])].filter(({ group }) => group === this);
  }
}
