import type { NodeTable } from '../cluster/node-table.ts';
import type { Level } from './level.ts';
import type { Nominations } from './nominations.ts';
import type { DefaultPreemption } from './plugins/default-preemption.ts';

const FEW = 32;

/** The nodes that gained room since the parked groups were last offered any: no other node can take one of those. */
export class FreedNodes {
  readonly #nodes: NodeTable;
  readonly #nominations: Nominations;
  readonly #preemption: DefaultPreemption;
  readonly #list: number[] = [];
  readonly #isListed: boolean[] = [];
  #isSorted = true;
  #version = 0;
  #hasShrunk = false;

  constructor(nodes: NodeTable, nominations: Nominations, preemption: DefaultPreemption) {
    this.#nodes = nodes;
    this.#nominations = nominations;
    this.#preemption = preemption;
  }

  get isEmpty(): boolean {
    return this.#list.length === 0;
  }

  /** In row order, unless they are so many that a whole search is as quick. */
  few(): readonly number[] | undefined {
    if (this.#list.length > FEW) return undefined;
    if (!this.#isSorted) this.#list.sort((a, b) => a - b);
    this.#isSorted = true;
    return this.#list;
  }

  add(node: number): void {
    this.#version++;
    while (this.#isListed.length <= node) this.#isListed.push(false);
    if (this.#isListed[node]) return;
    this.#isListed[node] = true;
    if (this.#list.push(node) > 1) this.#isSorted = false;
  }

  addAll(): void {
    for (let node = 0; node < this.#nodes.rows; node++) this.add(node);
  }

  clear(): void {
    for (let node = this.#list.pop(); node !== undefined; node = this.#list.pop()) this.#isListed[node] = false;
  }

  /** The rooms of many nodes are left as they were, too generous, until an attempt fails and calls `recheck`. */
  noteTaken(): void {
    if (this.#list.length > FEW) this.#hasShrunk = true;
    else this.#version++;
  }

  recheck(): void {
    if (this.#hasShrunk) this.#version++;
    this.#hasShrunk = false;
  }

  roomsFor(level: Level): readonly number[][] {
    if (level.roomsVersion === this.#version) return level.rooms;
    const { resources } = level.traits;
    let rooms: number[][] = [];
    for (const node of level.openAmong(this.#list)) {
      const room = this.#roomOn(node, level);
      if (rooms.length === 0) rooms = [room];
      else if (!rooms.some((other) => covers(other, room, resources)))
        rooms = [room, ...rooms.filter((other) => !covers(room, other, resources))];
    }
    level.rooms = rooms;
    level.roomsVersion = this.#version;
    return rooms;
  }

  #roomOn(node: number, { traits: { priority, mayPreempt } }: Level): number[] {
    const { allocatable, requested } = this.#nodes;
    const room = [];
    for (let resource = 0; resource < allocatable.length; resource++) {
      const free = allocatable[resource][node] - requested[resource][node];
      room.push(free - this.#nominations.kept(node, resource, priority));
    }
    if (mayPreempt) this.#preemption.addEvictable(room, node, priority);
    return room;
  }
}

function covers(a: readonly number[], b: readonly number[], resources: readonly number[]): boolean {
  for (const resource of resources) if (a[resource] < b[resource]) return false;
  return true;
}
