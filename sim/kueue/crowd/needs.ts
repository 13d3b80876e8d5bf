import { precedes } from '../lane.ts';
import type { Workload } from '../workload.ts';

/** The places in a row. After these come, for each of the root's quotas, `UNUSED` and `RECLAIMED`. */
export const HEIGHT = 0;
export const SHARE = 1;
export const AMOUNTS = 2;
export const UNUSED = 0;
export const RECLAIMED = 1;
export const PER_QUOTA = 2;

/**
 * Rows of the least amounts, one of which must be within reach before a line can move: `UNUSED` by unused quota, or
 * `RECLAIMED` by reclaiming. Some need is within the quota of a node of the `HEIGHT`, here or below. Some child may
 * reclaim once the highest share beside it is the `SHARE`, which is `-Infinity` if something may already.
 */
export class Needs {
  readonly values: Float64Array;
  /** By row: none at its height goes before this one. Absent if any might be the one. */
  readonly leads: (Workload | undefined)[];
  readonly width: number;
  #rows = 0;

  constructor(quotas: number, mostRows: number) {
    this.width = AMOUNTS + PER_QUOTA * quotas;
    this.values = new Float64Array(mostRows * this.width).fill(Infinity);
    this.leads = Array.from({ length: mostRows }, () => undefined);
  }

  /** Returns the first. */
  addRows(count: number): number {
    this.#rows += count;
    return this.#rows - count;
  }

  areUnknown(row: number): boolean {
    return this.values[row * this.width + AMOUNTS + UNUSED] === -Infinity;
  }

  clear(row: number): void {
    const { values, width } = this;
    for (let at = row * width, end = at + width; at < end; at++) values[at] = Infinity;
    this.leads[row] = undefined;
  }

  /** Unknown needs always count as met. */
  forget(row: number): void {
    const { values, width } = this;
    this.clear(row);
    for (let at = AMOUNTS; at < width; at += PER_QUOTA) values[row * width + at + UNUSED] = -Infinity;
  }

  /** `slot` is the index of the root's quota. */
  note(row: number, slot: number, amount: number, mayReclaim: boolean): void {
    const { values } = this;
    const at = row * this.width + AMOUNTS + PER_QUOTA * slot;
    if (amount < values[at + UNUSED]) values[at + UNUSED] = amount;
    if (mayReclaim && amount < values[at + RECLAIMED]) values[at + RECLAIMED] = amount;
  }

  /** Its amounts are those without preempting, which it may be able to do at any time. */
  assumePreemption(row: number): void {
    const { values, width } = this;
    values[row * width + SHARE] = -Infinity;
    for (let at = row * width + AMOUNTS; at < (row + 1) * width; at += PER_QUOTA)
      values[at + RECLAIMED] = values[at + UNUSED];
  }

  /** Returns whether that changed it. Neither row has a height. */
  replace(row: number, other: number): boolean {
    const { values, width } = this;
    let isChanged = false;
    for (let i = SHARE; i < width; i++) {
      isChanged ||= values[row * width + i] !== values[other * width + i];
      values[row * width + i] = values[other * width + i];
    }
    return isChanged;
  }

  include(row: number, other: number): void {
    const { values, width } = this;
    const to = row * width;
    const from = other * width;
    for (let i = SHARE; i < width; i++) if (values[from + i] < values[to + i]) values[to + i] = values[from + i];
    if (values[from + HEIGHT] !== Infinity) this.lowerTo(row, values[from + HEIGHT], this.leads[other]);
  }

  lowerTo(row: number, height: number, lead: Workload | undefined): void {
    const at = row * this.width + HEIGHT;
    const known = this.leads[row];
    if (height > this.values[at]) return;
    if (height < this.values[at] || (known && (!lead || precedes(lead, known)))) this.leads[row] = lead;
    this.values[at] = height;
  }
}
