import { grown } from '../engine/columns.ts';

// A row is 96 bytes: nine doubles, and then six integers. The places are written out, as named ones would make these
// methods too long for the compiler to inline them all.

/** The numbers of a pod that no scan reads. They lie side by side, so that they are one trip to memory. */
export class PodRows {
  private doubles = new Float64Array(0);
  private integers = new Int32Array(0);

  /** Its place in the order of creation, and its identity. */
  sequence(pod: number): number {
    return this.doubles[pod * 12];
  }

  setSequence(pod: number, value: number): void {
    this.doubles[pod * 12] = value;
  }

  createdAt(pod: number): number {
    return this.doubles[pod * 12 + 1];
  }

  setCreatedAt(pod: number, value: number): void {
    this.doubles[pod * 12 + 1] = value;
  }

  schedulableAt(pod: number): number {
    return this.doubles[pod * 12 + 2];
  }

  setSchedulableAt(pod: number, value: number): void {
    this.doubles[pod * 12 + 2] = value;
  }

  boundAt(pod: number): number {
    return this.doubles[pod * 12 + 3];
  }

  setBoundAt(pod: number, value: number): void {
    this.doubles[pod * 12 + 3] = value;
  }

  startedAt(pod: number): number {
    return this.doubles[pod * 12 + 4];
  }

  setStartedAt(pod: number, value: number): void {
    this.doubles[pod * 12 + 4] = value;
  }

  /** Valid once it has stopped. */
  stoppedAt(pod: number): number {
    return this.doubles[pod * 12 + 5];
  }

  setStoppedAt(pod: number, value: number): void {
    this.doubles[pod * 12 + 5] = value;
  }

  /** Its timing, as drawn. */
  startup(pod: number): number {
    return this.doubles[pod * 12 + 6];
  }

  setStartup(pod: number, value: number): void {
    this.doubles[pod * 12 + 6] = value;
  }

  duration(pod: number): number {
    return this.doubles[pod * 12 + 7];
  }

  setDuration(pod: number, value: number): void {
    this.doubles[pod * 12 + 7] = value;
  }

  shutdown(pod: number): number {
    return this.doubles[pod * 12 + 8];
  }

  setShutdown(pod: number, value: number): void {
    this.doubles[pod * 12 + 8] = value;
  }

  /** Its arrival number, completion index or ordinal. */
  index(pod: number): number {
    return this.integers[pod * 24 + 18];
  }

  setIndex(pod: number, value: number): void {
    this.integers[pod * 24 + 18] = value;
  }

  /** Which of its owner's pod sets it is of. */
  podSet(pod: number): number {
    return this.integers[pod * 24 + 19];
  }

  setPodSet(pod: number, value: number): void {
    this.integers[pod * 24 + 19] = value;
  }

  /** The only node that it may be placed on, or `NO_NODE`. */
  pinnedNode(pod: number): number {
    return this.integers[pod * 24 + 20];
  }

  setPinnedNode(pod: number, value: number): void {
    this.integers[pod * 24 + 20] = value;
  }

  /** The one to come until it has stopped, and then the one it had. */
  exitCode(pod: number): number {
    return this.integers[pod * 24 + 21];
  }

  setExitCode(pod: number, value: number): void {
    this.integers[pod * 24 + 21] = value;
  }

  /** The event of its next step on the kubelet. */
  event(pod: number): number {
    return this.integers[pod * 24 + 22];
  }

  setEvent(pod: number, value: number): void {
    this.integers[pod * 24 + 22] = value;
  }

  /** The `sequence` of its job, while that has no record. */
  jobSequence(pod: number): number {
    return this.integers[pod * 24 + 23];
  }

  setJobSequence(pod: number, value: number): void {
    this.integers[pod * 24 + 23] = value;
  }

  protected resizeRows(capacity: number): void {
    this.doubles = grown(this.doubles, capacity * 12);
    this.integers = new Int32Array(this.doubles.buffer);
  }
}
