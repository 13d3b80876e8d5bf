import { bitOf, blockOf, firstNodeOf, withoutFirst } from './node-bits.ts';
import type { Sample } from './plugin.ts';

/** The feasible nodes that a search found, by block. `nodes` lists all of them, or some that stand for the rest. */
export class NodeSample implements Sample {
  blocks = new Int32Array(0);
  bits = new Int32Array(0);
  blockCount = 0;
  found = 0;
  nodes = new Int32Array(0);
  totals = new Int32Array(0);
  scratch = new Float64Array(0);
  size = 0;

  clear(capacity: number): void {
    this.size = this.blockCount = this.found = 0;
    if (this.nodes.length >= capacity) return;
    this.blocks = new Int32Array(capacity);
    this.bits = new Int32Array(this.blocks.length);
    this.nodes = new Int32Array(capacity);
    this.totals = new Int32Array(capacity);
    this.scratch = new Float64Array(capacity);
  }

  add(block: number, bits: number, count: number): void {
    this.blocks[this.blockCount] = block;
    this.bits[this.blockCount++] = bits;
    this.found += count;
  }

  /** It must come after those added so far, in row order. */
  addNode(node: number): void {
    if (this.blockCount === 0 || this.blocks[this.blockCount - 1] !== blockOf(node)) this.add(blockOf(node), 0, 0);
    this.bits[this.blockCount - 1] |= bitOf(node);
    this.found++;
  }

  /** Takes the blocks of a sample, which may be this one, with the nodes in a set, or outside it if `flip` is -1. */
  takeFrom({ blocks, bits, blockCount }: NodeSample, set: Int32Array, flip: 0 | -1): this {
    this.clear(blocks.length);
    const { blocks: keptBlocks, bits: keptBits } = this;
    let kept = 0;
    for (let part = 0; part < blockCount; part++) {
      const block = blocks[part];
      const members = bits[part] & (set[block] ^ flip);
      keptBlocks[kept] = block;
      keptBits[kept] = members;
      kept = (kept + Number(members !== 0)) | 0;
    }
    this.blockCount = kept;
    return this;
  }

  list(block: number, bits: number): void {
    const { nodes } = this;
    let { size } = this;
    for (let rest = bits; rest !== 0; rest = withoutFirst(rest)) nodes[size++] = firstNodeOf(block, rest);
    this.size = size;
  }

  /** One loop over the nodes of all blocks, as the end of a loop for each would be mispredicted. */
  listAll(): this {
    const { blocks, bits, nodes, blockCount } = this;
    let size = 0;
    for (let part = 0, listed = 0; part < blockCount; size++) {
      const rest = bits[part] ^ listed;
      const isLast = Number(withoutFirst(rest) === 0);
      nodes[size] = firstNodeOf(blocks[part], rest);
      listed = (listed | (rest & -rest)) & (isLast - 1);
      part += isLast;
    }
    this.size = size;
    return this;
  }
}
