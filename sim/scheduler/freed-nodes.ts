import { Load, type NodeTable } from '../cluster/node-table.ts';
import type { Level } from './level.ts';
import type { Nominations } from './nominations.ts';
import type { DefaultPreemption } from './plugins/default-preemption.ts';
import type { Rooms } from './rooms.ts';

const FEW = 32;

/** The nodes that gained room since the parked groups were last offered any: no other node can take one of those. */
export class FreedNodes {
  readonly #nodes: NodeTable;
  readonly #nominations: Nominations;
  readonly #preemption: DefaultPreemption;
  readonly #list: number[] = [];
  readonly #isListed: boolean[] = [];
  /** Those that were added to many since the version last changed. */
  #added: number[] = [];
  #room = new Float64Array(0);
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
    return this.#list.length > FEW ? undefined : this.#list;
  }

  add(node: number): void {
    if (this.#list.length > FEW) this.#added.push(node);
    else this.#startOver();
    this.#enlist(node);
  }

  #enlist(node: number): void {
    const list = this.#list;
    while (this.#isListed.length <= node) this.#isListed.push(false);
    if (this.#isListed[node]) return;
    this.#isListed[node] = true;
    let at = list.push(node) - 1;
    if (at < FEW) for (; at > 0 && list[at - 1] > node; at--) list[at] = list[at - 1];
    list[at] = node;
  }

  addAll(): void {
    for (let node = 0; node < this.#nodes.rows; node++) this.#enlist(node);
    this.#startOver();
  }

  clear(): void {
    for (let node = this.#list.pop(); node !== undefined; node = this.#list.pop()) this.#isListed[node] = false;
  }

  /** The rooms of many nodes are left as they were, too generous, until an attempt fails and calls `recheck`. */
  noteTaken(): void {
    if (this.#list.length > FEW) this.#hasShrunk = true;
    else this.#startOver();
  }

  recheck(): void {
    if (this.#hasShrunk) this.#startOver();
    this.#hasShrunk = false;
  }

  roomsFor(level: Level): Rooms {
    if (level.roomsVersion !== this.#version) {
      level.rooms.count = 0;
      this.#offer(level, this.#list, 0);
    } else if (level.roomsAdded < this.#added.length) this.#offer(level, this.#added, level.roomsAdded);
    level.roomsVersion = this.#version;
    level.roomsAdded = this.#added.length;
    return level.rooms;
  }

  #startOver(): void {
    this.#version++;
    if (this.#added.length > 0) this.#added = [];
  }

  #offer(level: Level, nodes: readonly number[], first: number): void {
    const { fences, tree } = level;
    const request = level.traits.limits.length > 0 ? tree.first?.request : undefined;
    fences.open();
    for (let next = first; next < nodes.length; next++)
      if (fences.admits(nodes[next], request)) level.rooms.add(this.#roomOn(nodes[next], level));
    fences.close();
  }

  /** The result lasts until the next call. */
  #roomOn(node: number, { traits: { priority, mayPreempt } }: Level): Float64Array {
    const { allocatable, load, loadStride } = this.#nodes;
    if (this.#room.length < allocatable.length) this.#room = new Float64Array(allocatable.length);
    const room = this.#room;
    for (let resource = 0; resource < allocatable.length; resource++)
      room[resource] = load[node * loadStride + Load.Free + resource];
    this.#nominations.withhold(room, node, priority);
    if (mayPreempt) this.#preemption.addEvictable(room, node, priority);
    return room;
  }
}
