import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE, taintsOfNode } from '../cluster/node-table.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import type { Shape } from '../cluster/shape.ts';
import { Cause } from '../cluster/wait-clock.ts';
import { labelsOfNode, type Node } from '../model/node.ts';
import type { Attempt } from './attempt.ts';
import type { ChangeLog } from './change-log.ts';
import type { DomainLimit } from './domain-limit.ts';
import { type Explanation, explain } from './explanation.ts';
import { fitError } from './fit-error.ts';
import type { Framework } from './framework.ts';
import type { NodeRules } from './node-rules.ts';
import type { NodeSearch } from './node-search.ts';
import { couldHold } from './plugins/default-preemption.ts';
import { groupKeyOf, type SchedulingQueue } from './scheduling-queue.ts';
import type { GroupKey } from './waiting-group.ts';

interface PlacementWatcher {
  wanted: (pod: number) => boolean;
  placed: (pod: number, explanation: Explanation) => void;
}

/** What reports and the autoscaler can ask the scheduler. Asking never changes where a pod goes. */
export class Inspector {
  readonly #cluster: Cluster;
  readonly #framework: Framework;
  readonly #search: NodeSearch;
  readonly #queue: SchedulingQueue;
  readonly #changes: ChangeLog;
  readonly #watchers: PlacementWatcher[] = [];
  readonly #messages = new Map<GroupKey, string>();
  #messagesAt = '';

  constructor(cluster: Cluster, framework: Framework, search: NodeSearch, queue: SchedulingQueue, changes: ChangeLog) {
    this.#cluster = cluster;
    this.#framework = framework;
    this.#search = search;
    this.#queue = queue;
    this.#changes = changes;
  }

  /** Those that were tried, failed and are not waiting for victims, in queue order. */
  unschedulablePods(): number[] {
    return this.#queue.waiting().filter((pod) => this.nominatedNode(pod) === NO_NODE);
  }

  nominatedNode(pod: number): number {
    return this.#framework.nominations.nodeOf(pod);
  }

  /** The "0/N nodes are available" text as of now, for a pod that was tried and failed. */
  unschedulableMessage(pod: number): string | undefined {
    if (!this.#queue.entryOf(pod)) return undefined;
    const moment = `${this.#cluster.engine.now} ${this.#changes.position}`;
    if (moment !== this.#messagesAt) this.#messages.clear();
    this.#messagesAt = moment;
    return this.#ask(pod, (attempt) => {
      const key = groupKeyOf(this.#cluster, attempt);
      const message = this.#messages.get(key) ?? fitError(this.#cluster, attempt);
      this.#messages.set(key, message);
      return message;
    });
  }

  /** As if the pod were scheduled now, and held no room yet. `undefined` if it has stopped or has no scheduler. */
  explain(pod: number): Explanation | undefined {
    return this.#ask(pod, (attempt) => explain(this.#cluster, attempt, this.#search.preview(attempt)));
  }

  /** Calls `placed` for each wanted pod that is placed from now on, with how things stood just before. */
  explainPlacements(wanted: PlacementWatcher['wanted'], placed: PlacementWatcher['placed']): void {
    this.#watchers.push({ wanted, placed });
  }

  /** For the scheduler, which calls the result if the attempt succeeds. */
  beforeAttempt(attempt: Attempt): (() => void) | undefined {
    return this.#watchers.length === 0 ? undefined : this.#prepareReports(attempt);
  }

  /** Whether every filter passes on a node of the cluster, as if the pod held no room yet. */
  fits(pod: number, node: number): boolean {
    const isAllowed = ({ pinnedNode, demand }: Attempt) =>
      (pinnedNode === NO_NODE || pinnedNode === node) && demand.rules.admits(node);
    return this.#ask(pod, (attempt) => isAllowed(attempt) && attempt.fits(node)) ?? false;
  }

  /** Whether the labels and taints of a node that does not exist yet would do. Room is not looked at. */
  suits(pod: number, node: Node): boolean {
    const facts = { name: node.metadata.name, labels: labelsOfNode(node), taints: taintsOfNode(node) };
    const attempt = this.#framework.attempt(pod);
    return attempt?.pinnedNode === NO_NODE && attempt.demand.rules.suits(facts);
  }

  /** The static filters for a pod, which can also judge nodes that do not exist yet. */
  rulesOfPod(pod: number): NodeRules | undefined {
    return this.#framework.demands.of(pod)?.rules;
  }

  /** The same for pods that do not exist yet. */
  rulesOfShape({ admitted }: Shape): NodeRules | undefined {
    return this.#framework.demands.rulesOf(admitted);
  }

  /** What affinity, anti-affinity and spreading ask of the domains that a pod goes to. */
  limitsOf(pod: number): readonly DomainLimit[] {
    return this.#framework.attempt(pod)?.limits ?? [];
  }

  /** Whether no node would take the pod even if it were empty. */
  canNeverFit(pod: number): boolean {
    const { nodes } = this.#cluster;
    const attempt = this.#framework.attempt(pod);
    if (!attempt) return true;
    const { rules, requests } = attempt.demand;
    const holds = (node: number) => rules.admits(node) && couldHold(nodes, node, requests);
    if (attempt.pinnedNode !== NO_NODE) return !holds(attempt.pinnedNode);
    if (requests.some((amount, resource) => rules.isOversize(resource, amount))) return true;
    for (let node = 0; node < nodes.rows; node++) if (holds(node)) return false;
    return true;
  }

  /** Charges a waiting pod's time to the nodes that are being added for it, or to its own cause again. */
  awaitNodes(pod: number, isAwaiting: boolean): void {
    const job = this.#cluster.pods.job(pod);
    const clock = this.#queue.entryOf(pod)?.group?.clock;
    if (job && clock) this.#cluster.jobs.holdScheduling(job, isAwaiting ? Cause.NodeProvisioning : clock);
  }

  #prepareReports(attempt: Attempt): (() => void) | undefined {
    const watchers = this.#watchers.filter(({ wanted }) => wanted(attempt.pod));
    if (watchers.length === 0) return undefined;
    const explanation = explain(this.#cluster, attempt, this.#search.preview(attempt));
    attempt.refusedBy = undefined;
    return () => {
      for (const { placed } of watchers) placed(attempt.pod, explanation);
    };
  }

  #ask<Answer>(pod: number, question: (attempt: Attempt) => Answer): Answer | undefined {
    const { pods } = this.#cluster;
    const attempt = pods.isActive(pod) ? this.#framework.attempt(pod) : undefined;
    if (!attempt) return undefined;
    const isPlaced = pods.phase[pod] !== PodPhase.Pending;
    attempt.open();
    if (isPlaced) attempt.supposeSelf(-1);
    const answer = question(attempt);
    if (isPlaced) attempt.supposeSelf(1);
    attempt.close();
    return answer;
  }
}
