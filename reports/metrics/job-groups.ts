import type { JobRecord } from '../../sim/cluster/job-record.ts';
import type { Waits } from '../../sim/cluster/wait-clock.ts';
import { DOUBLE_ZERO } from '../../sim/engine/double-zero.ts';
import type { WorkTemplate } from '../../sim/model/draws.ts';
import { Samples } from './samples.ts';

/** The jobs that share a queue, namespace, priority, class and cluster. Every split of the summary is a union of these. */
export class JobGroup {
  /** Small and dense. */
  readonly id: number;
  readonly queue: string | undefined;
  readonly namespace: string;
  readonly priority: number;
  readonly class: string;
  readonly cluster: string | undefined;

  rejected = 0;
  succeeded = 0;
  failed = 0;
  running = 0;
  waiting = 0;
  neverStarted = 0;
  stillWaiting = 0;
  stuck = 0;
  requeues = 0;
  readonly evictions = new Map<string, number>();
  /** GPUs times microseconds. */
  gpuTime = DOUBLE_ZERO;
  lostGpuTime = DOUBLE_ZERO;
  cost = DOUBLE_ZERO;

  /** Of the jobs that are timed. */
  firstSubmittedAt = Infinity;
  lastSubmittedAt = -Infinity;
  readonly wait = new Samples();
  /** In step with the values that `wait` stores. */
  readonly waitedFrom = new Samples(-1);
  readonly totalWait = new Samples();
  readonly admissionWait = new Samples();
  readonly completionTime = new Samples();
  readonly recordedWait = new Samples();
  readonly slowdown = new Samples(1);
  readonly waits: Waits = [];

  constructor(id: number, job: JobRecord) {
    this.id = id;
    this.queue = job.queue;
    this.namespace = job.namespace;
    this.priority = job.priority;
    this.class = job.template.className;
    this.cluster = job.clusterName;
  }
}

export class JobGroups {
  readonly #byKey = new Map<string, JobGroup>();
  readonly #lastOfTemplate = new WeakMap<WorkTemplate, JobGroup>();

  all(): JobGroup[] {
    return [...this.#byKey.values()];
  }

  of(job: JobRecord): JobGroup {
    const last = this.#lastOfTemplate.get(job.template);
    const isSame =
      last !== undefined &&
      last.priority === job.priority &&
      last.queue === job.queue &&
      last.cluster === job.clusterName;
    return isSame ? last : this.#find(job);
  }

  #find(job: JobRecord): JobGroup {
    const key = [job.queue, job.namespace, job.priority, job.clusterName, job.template.className].join('\n');
    const group = this.#byKey.get(key) ?? new JobGroup(this.#byKey.size, job);
    this.#byKey.set(key, group);
    this.#lastOfTemplate.set(job.template, group);
    return group;
  }
}
