import { Load, type NodeTable } from '../cluster/node-table.ts';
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
  /** Those that were added to many since the version last changed. */
  #added: number[] = [];
  readonly #room: number[] = [];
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

  roomsFor(level: Level): readonly number[][] {
    if (level.roomsVersion !== this.#version) {
      level.rooms = [];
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
    level.open();
    for (let next = first; next < nodes.length; next++)
      if (level.isOpen(nodes[next])) addRoom(level.rooms, this.#roomOn(nodes[next], level), level.traits.resources);
    level.close();
  }

  /** The result lasts until the next call. */
  #roomOn(node: number, { traits: { priority, mayPreempt } }: Level): readonly number[] {
    const { allocatable, load, loadStride } = this.#nodes;
    const room = this.#room;
    for (let resource = 0; resource < allocatable.length; resource++)
      room[resource] =
        load[node * loadStride + Load.Free + resource] - this.#nominations.kept(node, resource, priority);
    if (mayPreempt) this.#preemption.addEvictable(room, node, priority);
    return room;
  }
}

/** Adds a copy, unless another covers it, and drops those that it covers. */
function addRoom(rooms: number[][], room: readonly number[], resources: readonly number[]): void {
  for (const other of rooms) if (covers(other, room, resources)) return;
  for (let index = rooms.length - 1; index >= 0; index--) {
    if (!covers(room, rooms[index], resources)) continue;
    rooms[index] = rooms[rooms.length - 1];
    rooms.pop();
  }
  rooms.push(room.slice());
}

function covers(a: readonly number[], b: readonly number[], resources: readonly number[]): boolean {
  for (const resource of resources) if (a[resource] < b[resource]) return false;
  return true;
}
