import { grown, setAt } from '../engine/columns.ts';
import { type Labels, labelOf } from '../model/meta.ts';
import type { JobRecord } from './job-record.ts';
import { NO_NODE, NO_POD } from './node-table.ts';
import type { PodOwner } from './pod-owner.ts';
import { PodRows } from './pod-rows.ts';
import { Residents } from './residents.ts';
import type { Shape } from './shape.ts';

export { NO_POD };

/** From `Binding` to `Running` a pod holds room on its node. The API shows `Binding` as not yet bound. */
export enum PodPhase {
  Free = 0,
  Pending = 1,
  Binding = 2,
  Starting = 3,
  Running = 4,
  Succeeded = 5,
  Failed = 6,
}

export enum PodFlag {
  Ready = 1,
  /** It has a deletionTimestamp. */
  Deleted = 2,
  /** Once deleted and stopped, it stays until `removeFinalizer`. */
  Finalizer = 4,
  /** It is a job by itself, which ends with it. */
  OwnsJob = 8,
  HasDetails = 16,
  /** Its next step fell due while its node was not responding. */
  Overdue = 32,
  /** It stays gated while a worker cluster runs its twin, which counts in its stead. */
  RunsElsewhere = 64,
  /** It is a job by itself, whose record is yet to be made. */
  Unrecorded = 128,
}

/** A pod is schedulable once it has none. `Stated` stands for all of its own `schedulingGates`. */
export enum Gate {
  Stated = 1,
  KueueAdmission = 2,
  KueueTopology = 4,
}

/** What few pods have. */
interface PodDetails {
  /** Set once its owner is not the one that named it. */
  name?: string;
  /** All its labels, once they were changed. */
  labels?: Labels;
  deletedAt?: number;
  gracePeriod?: number;
  /** Why it was evicted, if that makes it a DisruptionTarget. */
  disruption?: string;
  /** Its `status.reason` and `status.message`, such as the kubelet's `OutOfcpu`. */
  reason?: string;
  message?: string;
  restarts?: number;
  /** Its node's name, once the node's row may be another's. */
  nodeName?: string;
}

const NO_DETAILS: Readonly<PodDetails> = {};

/**
 * Pods as rows. Columns are replaced when the table grows, so hold one only while no pod is created. Rows are reused,
 * so a row that is kept past `podRemoved` must be checked against its `sequence`. Times not yet reached are NaN.
 */
export class PodTable extends PodRows {
  /** Rows in use or free. */
  rows = 0;
  /** The length of the columns. */
  capacity = 0;
  readonly shape: Shape[] = [];
  readonly owner: PodOwner[] = [];
  /** Set by `PodJobs`. */
  makeRecord: (pod: number) => JobRecord | undefined = () => undefined;
  phase = new Uint8Array(this.capacity);
  flags = new Uint8Array(this.capacity);
  readonly residents = new Residents(this);
  /** It reaches only as far as a pod has had one. */
  readonly #records: (JobRecord | undefined)[] = [];
  readonly #details: (PodDetails | undefined)[] = [];
  readonly #freeRows: number[] = [];

  name(pod: number): string {
    const owner = this.owner[pod];
    const { name, creationTimestamp } = this.shape[pod].admitted.template.metadata;
    // A controller's pod from a dump keeps the name that it had there.
    return (owner.object && creationTimestamp && name) || (this.details(pod).name ?? owner.podName(pod));
  }

  /** Its job's record, if that has been made. `job` makes it. */
  record(pod: number): JobRecord | undefined {
    return pod < this.#records.length ? this.#records[pod] : undefined;
  }

  setRecord(pod: number, job: JobRecord | undefined): void {
    if (job !== undefined || pod < this.#records.length) setAt(this.#records, pod, job);
  }

  /** None for a service's pod. */
  job(pod: number): JobRecord | undefined {
    return this.has(pod, PodFlag.Unrecorded) ? this.makeRecord(pod) : this.record(pod);
  }

  namespace(pod: number): string {
    return this.shape[pod].admitted.template.namespace;
  }

  priority(pod: number): number {
    return this.shape[pod].admitted.priority;
  }

  label(pod: number, key: string): string | undefined {
    const changed = this.details(pod).labels;
    if (changed) return labelOf(changed, key);
    return this.owner[pod].podLabel?.(pod, key) ?? labelOf(this.shape[pod].admitted.template.labels, key);
  }

  labels(pod: number): Labels {
    const { labels } = this.shape[pod].admitted.template;
    const added = this.owner[pod].podLabels?.(pod);
    return this.details(pod).labels ?? (added ? { ...labels, ...added } : labels);
  }

  has(pod: number, flag: number): boolean {
    return (this.flags[pod] & flag) !== 0;
  }

  /** It exists and has not stopped, though it may be terminating. */
  isActive(pod: number): boolean {
    return this.phase[pod] !== PodPhase.Free && this.phase[pod] <= PodPhase.Running;
  }

  details(pod: number): Readonly<PodDetails> {
    return (this.has(pod, PodFlag.HasDetails) && this.#details[pod]) || NO_DETAILS;
  }

  setDetails(pod: number, details: PodDetails): void {
    this.#details[pod] = { ...this.details(pod), ...details };
    this.flags[pod] |= PodFlag.HasDetails;
  }

  /** All pods, in order of creation. */
  list(): number[] {
    const pods = [];
    for (let pod = 0; pod < this.rows; pod++) if (this.phase[pod] !== PodPhase.Free) pods.push(pod);
    return pods.sort((a, b) => this.sequence(a) - this.sequence(b));
  }

  /** The pods that hold room on a node, in the order they were placed. */
  on(node: number): number[] {
    const pods = [];
    for (let pod = this.residents.first(node); pod !== NO_POD; pod = this.residents.next(pod)) pods.push(pod);
    return pods.reverse();
  }

  add(shape: Shape, owner: PodOwner, sequence: number, now: number): number {
    if (this.#freeRows.length === 0 && this.rows === this.capacity) this.#grow();
    const pod = this.#freeRows.pop() ?? this.rows++;
    this.shape[pod] = shape;
    this.owner[pod] = owner;
    this.phase[pod] = PodPhase.Pending;
    this.flags[pod] = 0;
    this.setSequence(pod, sequence);
    this.setNode(pod, NO_NODE);
    this.setCreatedAt(pod, now);
    this.setSchedulableAt(pod, Number.NaN);
    this.setBoundAt(pod, Number.NaN);
    this.setStartedAt(pod, Number.NaN);
    return pod;
  }

  free(pod: number): void {
    if (this.has(pod, PodFlag.HasDetails)) this.#details[pod] = undefined;
    this.phase[pod] = PodPhase.Free;
    this.#freeRows.push(pod);
  }

  #grow(): void {
    const capacity = Math.max(16, 2 * this.capacity);
    this.capacity = capacity;
    this.phase = grown(this.phase, capacity);
    this.flags = grown(this.flags, capacity);
    this.resizeRows(capacity);
  }
}
