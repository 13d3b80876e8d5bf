import { Refusal } from '../../cluster/api-admission.ts';
import type { ApiObject } from '../../cluster/api-object.ts';
import type { BatchJob, PodSetAssignment } from '../../cluster/batch-job.ts';
import { setAt } from '../../engine/columns.ts';
import { numberOf } from '../../model/draws.ts';
import type { Manifest } from '../../model/meta.ts';
import { TopologyPlacement } from '../topology/placement.ts';
import type { Assignment, Workload } from '../workload.ts';
import { type Context, warnOfMissingWorkloads } from './context.ts';
import { JobTemplates } from './job-templates.ts';
import { type CopyWatcher, QueuedJob } from './queued-job.ts';

/** What Kueue does with new jobs of one manifest. */
interface Verdict {
  version: number;
  isHeld: boolean;
  queueName: string | undefined;
}

/** Queues Jobs and the distributed kinds: suspends them, gives them Workloads and resumes them when admitted. */
export class JobIntegration {
  readonly context: Context;
  readonly templates: JobTemplates;
  /** By the slot of their record. */
  readonly #live: (QueuedJob | undefined)[] = [];
  /** Finished jobs whose Workloads can still be seen, and copies, which may share a record. */
  readonly #others = new Map<ApiObject, QueuedJob>();
  readonly #verdicts = new WeakMap<Manifest, Verdict>();
  #nextCopyWatcher: CopyWatcher | undefined = undefined;

  constructor(context: Context) {
    this.context = context;
    this.templates = new JobTemplates(context);
    context.cluster.watch({
      batchJobAdded: (batchJob) => this.#add(batchJob),
      objectDeleted: (object) => this.#remove(object),
    });
  }

  find(object: ApiObject): QueuedJob | undefined {
    const job = object.job && this.#live[object.job.slot];
    return job?.batchJob.object === object ? job : this.#others.get(object);
  }

  /** The queue of a job that Kueue manages: empty if it is held without one. */
  managedQueueOf(object: ApiObject): string | undefined {
    return this.#verdictOf(object).queueName;
  }

  /** Creates a copy of a manager cluster's job here, which shares its record. */
  addCopy(original: QueuedJob, watcher: CopyWatcher): QueuedJob | Refusal | undefined {
    const { template, manifest, draws, index, job } = original.batchJob.object;
    const current = template.manifest === manifest ? template : { ...template, manifest };
    this.#nextCopyWatcher = watcher;
    const submission = { template: current, draws, index, name: job?.givenName };
    const object = this.context.cluster.createObject(submission, undefined, job);
    this.#nextCopyWatcher = undefined;
    return object instanceof Refusal ? object : this.find(object);
  }

  /** What an admitted workload's job is to run as. */
  assignmentsOf(workload: Workload): readonly PodSetAssignment[] {
    const { assignment } = workload;
    if (!assignment) return [];
    assignment.runsAs ??= this.#inject(assignment, workload);
    return assignment.runsAs;
  }

  #inject({ podSets }: Assignment, { placement, draws }: Workload): PodSetAssignment[] {
    return podSets.map((assigned, index) => {
      const { template, count, minCount } = assigned.podSet;
      const isPlaced = placement instanceof TopologyPlacement && placement.covers(index);
      return {
        template: this.context.injection.apply(template, assigned, isPlaced),
        count: minCount === undefined ? numberOf(count, draws) : assigned.count,
      };
    });
  }

  /** Its record's slot is free for another job from now on. */
  finished(job: QueuedJob): void {
    if (job.workload?.object) this.#others.set(job.batchJob.object, job);
  }

  #add(batchJob: BatchJob): void {
    const { cluster, recorded } = this.context;
    const { object } = batchJob;
    const watcher = this.#nextCopyWatcher;
    const { isHeld, queueName } = watcher ? { isHeld: true, ...watcher.original } : this.#verdictOf(object);
    const job = new QueuedJob(this, batchJob, queueName, watcher);
    if (watcher) this.#others.set(object, job);
    else if (object.job) {
      setAt(this.#live, object.job.slot, job);
    }
    batchJob.follower = job;
    const isDumped = !watcher && object.manifest.metadata.creationTimestamp !== undefined;
    if (queueName === undefined) {
      if (isHeld && !isDumped) batchJob.suspend();
      return;
    }
    const workload = isDumped ? recorded.claim(object.kind, object.namespace, object.name) : undefined;
    if (isDumped && !workload && !batchJob.isSuspended) warnOfMissingWorkloads(cluster);
    job.enqueue(workload);
  }

  #remove(object: ApiObject): void {
    this.find(object)?.discard();
    this.#others.delete(object);
  }

  #verdictOf({ manifest, kind, namespace, labels }: ApiObject): Verdict {
    const { policy, cluster } = this.context;
    const known = this.#verdicts.get(manifest);
    if (known?.version === policy.version) return known;
    const queueName = policy.integrates(kind) ? policy.queueOf(labels, namespace) : undefined;
    const isHeld = queueName !== undefined;
    const isIgnored = isHeld && !policy.selects(namespace);
    if (isIgnored)
      cluster.warn(
        `Kueue suspends the jobs that name a queue in the namespace "${namespace}" but never admits them, as managedJobsNamespaceSelector leaves it out.`,
      );
    const verdict = { version: policy.version, isHeld, queueName: isIgnored ? undefined : queueName };
    this.#verdicts.set(manifest, verdict);
    return verdict;
  }
}
