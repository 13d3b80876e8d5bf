import { grown } from '../engine/columns.ts';
import type { Labels } from '../model/meta.ts';
import { labelsOfNode, type Node, type NodePool, type Taint } from '../model/node.ts';
import { amountIn, CPU, MEMORY, PODS, type ResourceIndex, type ResourceVector } from './resources.ts';
import type { Shape } from './shape.ts';
import { UNSCHEDULABLE_TAINT } from './tolerations.ts';

export const NO_NODE = -1;
export const NO_POD = -1;
export const DEFAULT_POD_LIMIT = 110;
const NO_TAINTS: readonly Taint[] = [];

/**
 * A node's fields in `NodeTable.load`: the sums of its pods' `residentCpu` and `residentMemory`, its allocatable cpu and
 * memory, and from `Free` on what is free of each resource.
 */
export enum Load {
  ScoringCpu = 0,
  ScoringMemory = 1,
  Cpu = 2,
  Memory = 3,
  Free = 4,
}

/** With the taint of a cordon. */
export function taintsOfNode({ spec }: Node): readonly Taint[] {
  if (!spec?.taints && !spec?.unschedulable) return NO_TAINTS;
  const stated = (spec.taints ?? NO_TAINTS).filter(({ key }) => key !== UNSCHEDULABLE_TAINT.key);
  return spec.unschedulable ? [...stated, UNSCHEDULABLE_TAINT] : stated;
}

/**
 * Nodes as rows, in the order that the scheduler scans them. Columns are replaced when the table grows, so hold one
 * only while no node is added. A deleted node's row is reused once its pods are gone.
 */
export class NodeTable {
  /** Rows in use or free. */
  rows = 0;
  /** Nodes that exist. */
  count = 0;
  /** The length of the columns: a multiple of 32. */
  capacity = 32;
  readonly manifest: Node[] = [];
  readonly name: string[] = [];
  readonly labels: Labels[] = [];
  /** With the taint of a cordon. */
  readonly taints: (readonly Taint[])[] = [];
  readonly pool: (NodePool | undefined)[] = [];
  exists = new Uint8Array(this.capacity);
  /** 0 from a failure until its recovery, whether or not the control plane has noticed. */
  isResponding = new Uint8Array(this.capacity);
  hasNoExecuteTaint = new Uint8Array(this.capacity);
  createdAt = new Float64Array(this.capacity);
  /** By resource, then by node. They cover every resource of every node and pod there has been. */
  readonly allocatable: Float64Array[] = [];
  /** What fitting and scoring read, with each node's `loadStride` numbers side by side. See `Load`. */
  load = new Float64Array(0);
  loadStride = 0;
  readonly #resources: ResourceIndex;
  readonly #byName = new Map<string, number>();
  readonly #freeRows: number[] = [];

  constructor(resources: ResourceIndex) {
    this.#resources = resources;
    this.coverResources();
  }

  /** Its row, or `NO_NODE`. */
  find(name: string): number {
    return this.#byName.get(name) ?? NO_NODE;
  }

  /** The nodes that exist, in row order. */
  list(): number[] {
    const nodes = [];
    for (let node = 0; node < this.rows; node++) if (this.exists[node]) nodes.push(node);
    return nodes;
  }

  coverResources(): void {
    while (this.allocatable.length < this.#resources.names.length)
      this.allocatable.push(new Float64Array(this.capacity));
    const stride = Load.Free + this.allocatable.length;
    if (stride === this.loadStride) return;
    const load = new Float64Array(this.capacity * stride);
    for (let node = 0; node < this.rows; node++)
      load.set(this.load.subarray(node * this.loadStride, (node + 1) * this.loadStride), node * stride);
    this.load = load;
    this.loadStride = stride;
  }

  free(resource: number, node: number): number {
    return this.load[node * this.loadStride + Load.Free + resource];
  }

  requested(resource: number, node: number): number {
    return this.allocatable[resource][node] - this.free(resource, node);
  }

  /** The first resource that the node has too little of, or -1. */
  lacks(node: number, requests: ResourceVector): number {
    const { load } = this;
    const free = node * this.loadStride + Load.Free;
    for (let resource = 0; resource < requests.length; resource++)
      if (requests[resource] > load[free + resource] && requests[resource] > 0) return resource;
    return -1;
  }

  /** Adds (`sign` 1) or takes away (-1) a pod's requests, and tells nobody. */
  charge(node: number, shape: Shape, sign: number): void {
    const { requests } = shape;
    const { load } = this;
    const at = node * this.loadStride;
    for (let resource = 0; resource < requests.length; resource++)
      load[at + Load.Free + resource] -= sign * requests[resource];
    load[at + Load.ScoringCpu] += sign * shape.residentCpu;
    load[at + Load.ScoringMemory] += sign * shape.residentMemory;
  }

  add(manifest: Node, pool: NodePool | undefined, now: number): number {
    if (this.#freeRows.length === 0 && this.rows === this.capacity) this.#grow();
    const node = this.#freeRows.pop() ?? this.rows++;
    this.count++;
    this.exists[node] = 1;
    this.isResponding[node] = 1;
    this.createdAt[node] = now;
    this.pool[node] = pool;
    this.name[node] = manifest.metadata.name;
    this.#byName.set(manifest.metadata.name, node);
    const { metadata } = manifest;
    this.set(node, pool ? manifest : { ...manifest, metadata: { ...metadata, labels: labelsOfNode(manifest) } });
    return node;
  }

  set(node: number, manifest: Node): void {
    const taints = taintsOfNode(manifest);
    this.manifest[node] = manifest;
    this.labels[node] = manifest.metadata.labels ?? {};
    this.taints[node] = taints.length > 0 ? taints : NO_TAINTS;
    this.hasNoExecuteTaint[node] = Number(taints.some(({ effect }) => effect === 'NoExecute'));
    const list = manifest.status?.allocatable ?? manifest.status?.capacity ?? {};
    const amounts = this.#resources.vectorOf(list);
    this.coverResources();
    const at = node * this.loadStride;
    for (let resource = 0; resource < this.allocatable.length; resource++) {
      const amount = resource === PODS && list.pods === undefined ? DEFAULT_POD_LIMIT : amountIn(amounts, resource);
      this.load[at + Load.Free + resource] = amount - this.requested(resource, node);
      this.allocatable[resource][node] = amount;
    }
    this.load[at + Load.Cpu] = amounts[CPU];
    this.load[at + Load.Memory] = amounts[MEMORY];
  }

  remove(node: number): void {
    this.count--;
    this.exists[node] = 0;
    this.isResponding[node] = 0;
    this.#byName.delete(this.name[node]);
  }

  /** For the row of a removed node whose pods are gone. */
  reuse(node: number): void {
    this.#freeRows.push(node);
  }

  #grow(): void {
    this.capacity *= 2;
    const { capacity } = this;
    this.exists = grown(this.exists, capacity);
    this.isResponding = grown(this.isResponding, capacity);
    this.hasNoExecuteTaint = grown(this.hasNoExecuteTaint, capacity);
    this.createdAt = grown(this.createdAt, capacity);
    this.load = grown(this.load, capacity * this.loadStride);
    this.allocatable.forEach((column, resource) => {
      this.allocatable[resource] = grown(column, capacity);
    });
  }
}
