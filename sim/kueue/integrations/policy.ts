import { PodClasses } from '../../admission/pod-classes.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import { matchesSelector } from '../../cluster/selectors.ts';
import type { WorkloadPriorityClass } from '../../model/kueue.ts';
import { enabledFrameworks, FRAMEWORKS } from '../../model/kueue-configuration.ts';
import type { Labels } from '../../model/meta.ts';
import type { Kueue } from '../kueue.ts';
import type { PodSetTemplate, WorkloadTemplate } from '../workload.ts';
import { kueueLabel, parseInteger } from './labels.ts';

const DEFAULT_QUEUE = 'default';
const KINDS_THAT_BEAR = ['Namespace', 'LocalQueue', 'PriorityClass', 'WorkloadPriorityClass'];

export type Priority = Pick<WorkloadTemplate, 'priority' | 'priorityClassRef'>;

/** What a Workload is made from. */
interface WorkloadSource {
  namespace: string;
  queueName: string;
  /** Of the job, for its priority class and its maximum execution time. */
  labels: Labels;
  podSets: readonly PodSetTemplate[];
  /** Default: the first that a pod set has. */
  priorityClassName?: string | undefined;
}

/** Which work Kueue manages, in which queue and at what priority. */
export class Policy {
  /** Counts the changes that can alter an answer, for those who keep answers. */
  version = 0;
  readonly #kueue: Kueue;
  readonly #cluster: Cluster;
  readonly #frameworks: readonly string[];
  readonly #classes: PodClasses;
  /** Work whose priority class is missing tries again when a class is added. */
  readonly #retries = new Set<() => void>();

  constructor(kueue: Kueue) {
    const { cluster } = kueue;
    this.#kueue = kueue;
    this.#cluster = cluster;
    this.#frameworks = enabledFrameworks(kueue.config);
    this.#classes = new PodClasses(cluster.objects);
    const changed = () => {
      this.version++;
      for (const retry of [...this.#retries]) if (this.#retries.delete(retry)) retry();
    };
    for (const kind of KINDS_THAT_BEAR)
      cluster.objects.of(kind).watch({ added: changed, updated: changed, deleted: changed });
  }

  integrates(kind: string): boolean {
    return this.#frameworks.includes(FRAMEWORKS.get(kind) ?? '');
  }

  selects(namespace: string): boolean {
    const { managedJobsNamespaceSelector: selector, namespace: own = 'kueue-system' } = this.#kueue.config;
    if (!selector) return namespace !== 'kube-system' && namespace !== own;
    return matchesSelector(selector, this.#cluster.objects.namespaceLabels(namespace));
  }

  hasDefaultQueue(namespace: string): boolean {
    const queue = this.#cluster.objects.of('LocalQueue').get(DEFAULT_QUEUE, namespace);
    return queue !== undefined && this.#kueue.gates.LocalQueueDefaulting;
  }

  /** The queue of a new object, as the webhook leaves it: empty if it is held without one, and absent if it is not held. */
  queueOf(labels: Labels, namespace: string): string | undefined {
    const name = kueueLabel(labels, 'Queue') || (this.hasDefaultQueue(namespace) ? DEFAULT_QUEUE : '');
    return name || (this.#kueue.config.manageJobsWithoutQueueName && this.selects(namespace) ? '' : undefined);
  }

  /** Undefined while its priority class is missing. `given` is a priority that was settled elsewhere. */
  templateOf(source: WorkloadSource, given?: Priority): WorkloadTemplate | undefined {
    const { namespace, queueName, labels, podSets } = source;
    const found = given ?? this.#priorityOf(source);
    if (!found) return undefined;
    const { priority, priorityClassRef } = found;
    const maximumExecutionTimeSeconds = parseInteger(kueueLabel(labels, 'MaxExecutionTime'));
    return { namespace, queueName, priority, priorityClassRef, maximumExecutionTimeSeconds, podSets };
  }

  retryLater(retry: () => void): void {
    this.#retries.add(retry);
  }

  #priorityOf({ labels, podSets, priorityClassName }: WorkloadSource): Priority | undefined {
    const ofWorkload = kueueLabel(labels, 'PriorityClass');
    if (ofWorkload) {
      const found = this.#cluster.objects.of<WorkloadPriorityClass>('WorkloadPriorityClass').get(ofWorkload);
      return this.#resolved('kueue.x-k8s.io', 'WorkloadPriorityClass', ofWorkload, found?.manifest.value);
    }
    const { spec } = podSets.find(({ template }) => template.spec.priorityClassName)?.template ?? {};
    const name = priorityClassName || spec?.priorityClassName || this.#classes.globalDefault()?.name;
    if (!name) return { priority: 0 };
    const found = this.#classes.priorityClass(name);
    return this.#resolved('scheduling.k8s.io', 'PriorityClass', name, found ? (found.value ?? 0) : spec?.priority);
  }

  #resolved(group: string, kind: string, name: string, priority: number | undefined): Priority | undefined {
    if (priority !== undefined) return { priority, priorityClassRef: { group, kind, name } };
    this.#cluster.warn(`Kueue holds the jobs that name the ${kind} "${name}" until it exists.`);
    return undefined;
  }
}
