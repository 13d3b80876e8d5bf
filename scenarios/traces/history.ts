import { grown } from '../../sim/engine/columns.ts';
import { InputError } from '../input-error.ts';
import { LIMITS } from '../limits.ts';
import type { RawObject } from '../read/document.ts';

/** A pod set of a recorded Workload or Job, cut down to what scheduling reads. */
export interface RecordedPodSet {
  name: string;
  count: number;
  minCount?: number;
  template: { metadata: RawObject; spec: RawObject };
}

/** What the jobs that share a manifest have in common. */
export interface Profile {
  namespace?: string;
  queue?: string;
  /** A value, or the name of a class. */
  priority?: number | string;
  /** The value that the named class had, in case the scenario lacks it. */
  recordedPriority?: number;
  class?: string;
  gang?: boolean;
  nodeSelector?: string;
  /** Whole pod templates. The job's own `pods` and `requests` then only measure its demand. */
  podSets?: RecordedPodSet[];
}

/** One job of a trace. Times are seconds on the trace's own clock, and are missing where the trace lacks them. */
export interface RecordedJob {
  name?: string;
  submit?: number;
  start?: number;
  /** For a job that still ran, the time observed, if the trace says. */
  duration?: number;
  /** How far it had come when the trace was taken. */
  state: JobState;
  pods: number;
  /** For each pod, in millicores, bytes or devices. */
  requests: Record<string, number>;
}

/** In order of progress. */
const STATES = ['waiting', 'running', 'finished'] as const;
export type JobState = (typeof STATES)[number];

export interface Place {
  file: string;
  line?: number;
}

/** A profile with the resources that its jobs request. */
export interface JobKind {
  profile: Profile;
  resources: string[];
  /** Where the first such job was read. */
  place: Place;
}

/** The jobs of a trace in file order, at a few numbers each. A missing time is NaN. */
export class History {
  readonly kinds: JobKind[] = [];
  readonly name: (string | undefined)[] = [];
  /** The columns are longer than the history. */
  kind = new Int32Array(0);
  submit = new Float64Array(0);
  start = new Float64Array(0);
  duration = new Float64Array(0);
  pods = new Float64Array(0);
  /** Whether times are dates, which count from the earliest, rather than seconds from time 0. */
  dated = false;
  /** The latest moment that the trace speaks of. */
  end = Number.NEGATIVE_INFINITY;
  /** Manifests of the nodes that the trace lists. */
  readonly nodes: { value: RawObject; place: Place }[] = [];
  /** What the reader had to assume. */
  readonly notes: string[] = [];

  #state = new Uint8Array(0);
  #firstAmount = new Int32Array(0);
  #amounts = new Float64Array(0);
  #amountCount = 0;
  readonly #kindTree = new KindTree();
  readonly #rowOfIdentity = new Map<string, number>();

  get length(): number {
    return this.name.length;
  }

  /** Jobs with one `identity` are sightings of one job, of which the furthest on counts. */
  add(job: RecordedJob, profile: Profile, place: Place, identity?: string): void {
    const { submit = Number.NaN, start = Number.NaN, duration = Number.NaN } = job;
    const state = STATES.indexOf(job.state);
    this.#observe(submit);
    this.#observe((job.start ?? submit) + (job.duration ?? 0));
    const row = (identity === undefined ? undefined : this.#rowOfIdentity.get(identity)) ?? this.length;
    if (row < this.length && (state - this.#state[row] || duration - this.duration[row]) < 0) return;
    if (identity !== undefined) this.#rowOfIdentity.set(identity, row);

    if (row === this.kind.length) this.#grow(place);
    const resources = Object.keys(job.requests).filter((resource) => job.requests[resource] > 0);
    this.kind[row] = this.#kindOf(profile, resources, place);
    this.name[row] = job.name;
    this.submit[row] = submit;
    this.start[row] = start;
    this.duration[row] = duration;
    this.pods[row] = job.pods;
    this.#state[row] = state;
    this.#firstAmount[row] = this.#amountCount;
    const needed = this.#amountCount + resources.length;
    if (needed > this.#amounts.length) this.#amounts = grown(this.#amounts, 2 * needed);
    for (const resource of resources) this.#amounts[this.#amountCount++] = job.requests[resource];
  }

  #grow({ file }: Place): void {
    if (this.length === LIMITS.traceJobs)
      throw new InputError({
        file,
        message: `more than the limit of ${LIMITS.traceJobs} jobs`,
        remedy: 'replay a part',
      });
    const capacity = Math.min(LIMITS.traceJobs, 2 * this.length + 1024);
    this.kind = grown(this.kind, capacity);
    this.submit = grown(this.submit, capacity, Number.NaN);
    this.start = grown(this.start, capacity, Number.NaN);
    this.duration = grown(this.duration, capacity);
    this.pods = grown(this.pods, capacity);
    this.#state = grown(this.#state, capacity);
    this.#firstAmount = grown(this.#firstAmount, capacity);
  }

  #observe(time: number): void {
    if (time > this.end) this.end = time;
  }

  state(row: number): JobState {
    return STATES[this.#state[row]];
  }

  /** What each pod of the job requests of its kind's resource at `index`. */
  amount(row: number, index: number): number {
    return this.#amounts[this.#firstAmount[row] + index];
  }

  #kindOf(profile: Profile, resources: string[], place: Place): number {
    let node = this.#kindTree.at(profile.namespace).at(profile.queue).at(profile.class).at(profile.nodeSelector);
    node = node.at(profile.priority).at(profile.recordedPriority).at(profile.gang);
    node = node.at(profile.podSets && JSON.stringify(profile.podSets));
    for (const resource of resources) node = node.at(resource);
    node.id ??= this.kinds.push({ profile, resources, place }) - 1;
    return node.id;
  }
}

/** Finds a kind field by field, which is several times faster than joining the fields into a key for every row. */
class KindTree {
  id: number | undefined = undefined;
  readonly #children = new Map<unknown, KindTree>();

  at(key: unknown): KindTree {
    let child = this.#children.get(key);
    if (!child) {
      child = new KindTree();
      this.#children.set(key, child);
    }
    return child;
  }
}
