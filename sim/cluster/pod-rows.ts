import { touchIntegers } from '../engine/touch.ts';

/** glibc starts a large buffer 16 bytes into a page, so that a pair of cache lines starts this far in. Elsewhere it is harmless. */
const LINE_OFFSET = 112;
/** Up to this size, the buffer grows ahead of the table. */
const MOST_RESERVED_BYTES = 64 * 2 ** 20;

// A row is 128 bytes, or two cache lines: ten doubles, and then eight integers. The places are written out, as named
// ones would make these methods too long for the compiler to inline them all.

/** The numbers of a pod that no scan over all pods reads. They lie side by side, so that they are one trip to memory. */
export class PodRows {
  private doubles = new Float64Array(0);
  private integers = new Int32Array(0);

  /** Its place in the order of creation, and its identity. */
  sequence(pod: number): number {
    return this.doubles[pod * 16];
  }

  setSequence(pod: number, value: number): void {
    this.doubles[pod * 16] = value;
  }

  createdAt(pod: number): number {
    return this.doubles[pod * 16 + 1];
  }

  setCreatedAt(pod: number, value: number): void {
    this.doubles[pod * 16 + 1] = value;
  }

  schedulableAt(pod: number): number {
    return this.doubles[pod * 16 + 2];
  }

  setSchedulableAt(pod: number, value: number): void {
    this.doubles[pod * 16 + 2] = value;
  }

  boundAt(pod: number): number {
    return this.doubles[pod * 16 + 3];
  }

  setBoundAt(pod: number, value: number): void {
    this.doubles[pod * 16 + 3] = value;
  }

  startedAt(pod: number): number {
    return this.doubles[pod * 16 + 4];
  }

  setStartedAt(pod: number, value: number): void {
    this.doubles[pod * 16 + 4] = value;
  }

  /** Valid once it has stopped. */
  stoppedAt(pod: number): number {
    return this.doubles[pod * 16 + 5];
  }

  setStoppedAt(pod: number, value: number): void {
    this.doubles[pod * 16 + 5] = value;
  }

  /** Its timing, as drawn. */
  startup(pod: number): number {
    return this.doubles[pod * 16 + 6];
  }

  setStartup(pod: number, value: number): void {
    this.doubles[pod * 16 + 6] = value;
  }

  duration(pod: number): number {
    return this.doubles[pod * 16 + 7];
  }

  setDuration(pod: number, value: number): void {
    this.doubles[pod * 16 + 7] = value;
  }

  shutdown(pod: number): number {
    return this.doubles[pod * 16 + 8];
  }

  setShutdown(pod: number, value: number): void {
    this.doubles[pod * 16 + 8] = value;
  }

  /** For `Residents`: its place in the order of placement, or 0 while it holds no room. */
  placement(pod: number): number {
    return this.doubles[pod * 16 + 9];
  }

  setPlacement(pod: number, value: number): void {
    this.doubles[pod * 16 + 9] = value;
  }

  /** Its arrival number, completion index or ordinal. */
  index(pod: number): number {
    return this.integers[pod * 32 + 20];
  }

  setIndex(pod: number, value: number): void {
    this.integers[pod * 32 + 20] = value;
  }

  /** Which of its owner's pod sets it is of. */
  podSet(pod: number): number {
    return this.integers[pod * 32 + 21];
  }

  setPodSet(pod: number, value: number): void {
    this.integers[pod * 32 + 21] = value;
  }

  /** The only node that it may be placed on, or `NO_NODE`. */
  pinnedNode(pod: number): number {
    return this.integers[pod * 32 + 22];
  }

  setPinnedNode(pod: number, value: number): void {
    this.integers[pod * 32 + 22] = value;
  }

  /** The one to come until it has stopped, and then the one it had. */
  exitCode(pod: number): number {
    return this.integers[pod * 32 + 23];
  }

  setExitCode(pod: number, value: number): void {
    this.integers[pod * 32 + 23] = value;
  }

  /** The event of its next step on the kubelet. */
  event(pod: number): number {
    return this.integers[pod * 32 + 24];
  }

  setEvent(pod: number, value: number): void {
    this.integers[pod * 32 + 24] = value;
  }

  /** The `sequence` of its job, while that has no record. */
  jobSequence(pod: number): number {
    return this.integers[pod * 32 + 25];
  }

  setJobSequence(pod: number, value: number): void {
    this.integers[pod * 32 + 25] = value;
  }

  /** Where it holds or held room, or `NO_NODE`. */
  node(pod: number): number {
    return this.integers[pod * 32 + 26];
  }

  setNode(pod: number, value: number): void {
    this.integers[pod * 32 + 26] = value;
  }

  /** See `Gate`. */
  gates(pod: number): number {
    return this.integers[pod * 32 + 27];
  }

  setGates(pod: number, value: number): void {
    this.integers[pod * 32 + 27] = value;
  }

  /** See prefetch.ts. */
  prefetchRows(pods: Int32Array, count: number): number {
    return touchIntegers(this.integers, pods, count, 32) ^ touchIntegers(this.integers, pods, count, 32, 25);
  }

  protected resizeRows(capacity: number): void {
    const bytes = capacity * 128;
    if (bytes <= this.doubles.byteLength) return;
    // Pages that are never touched cost nothing, and each copy does.
    const buffer = new ArrayBuffer(LINE_OFFSET + Math.max(bytes, Math.min(4 * bytes, MOST_RESERVED_BYTES)));
    const doubles = new Float64Array(buffer, LINE_OFFSET);
    doubles.set(this.doubles);
    this.doubles = doubles;
    this.integers = new Int32Array(buffer, LINE_OFFSET);
  }
}
