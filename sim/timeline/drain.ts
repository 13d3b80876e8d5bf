import { type Cluster, Phase } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import type { DrainRecord } from '../cluster/events.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { AssignedPods } from '../controllers/assigned-pods.ts';
import { Alarm } from '../engine/alarm.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import { formatDuration, SECOND } from '../model/duration.ts';
import type { DrainAction, Step } from '../model/steps.ts';
import { fateOf, givenUpAt } from './drain-filter.ts';

const RETRY_DELAY = 5 * SECOND;

/** What the drains of one cluster share. */
export class Drains {
  readonly cluster: Cluster;
  readonly budgets: DisruptionBudgets;
  readonly assigned: AssignedPods;
  /** The drains that have work to do now. */
  readonly due: WorkQueue<Drain>;
  readonly #byPod = new Map<number, Drain[]>();

  constructor(cluster: Cluster, budgets: DisruptionBudgets, assigned: AssignedPods) {
    this.cluster = cluster;
    this.budgets = budgets;
    this.assigned = assigned;
    this.due = new WorkQueue(cluster.engine, Phase.Last, (drain) => drain.proceed());
    cluster.watch({
      podRemoved: (pod) => {
        if (this.#byPod.size === 0) return;
        for (const drain of this.#byPod.get(pod) ?? []) drain.podRemoved(pod);
        this.#byPod.delete(pod);
      },
    });
  }

  follow(pod: number, drain: Drain): void {
    this.#byPod.set(pod, [...(this.#byPod.get(pod) ?? []), drain]);
  }
}

/** One `kubectl drain` whose nodes are cordoned. It empties them one after another, and skips one that it cannot. */
export class Drain implements DrainRecord {
  readonly command: string;
  readonly startedAt: number;
  endedAt = Number.NaN;
  hasFinished = false;
  readonly #drains: Drains;
  readonly #action: DrainAction;
  readonly #warn: (message: string) => void;
  readonly #alarm: Alarm;
  readonly #obstacles = new Set<string>();
  /** The nodes still to come, last first. */
  readonly #nodeNames: string[];
  #nodeName = '';
  #hasFailed = false;
  /** Of the present node: pods that a budget protects, and pods that are shutting down. */
  readonly #blocked = new Set<number>();
  readonly #leaving = new Set<number>();
  /** An eviction was refused. kubectl learns that such a pod has gone only when it tries again. */
  #mustRetry = false;
  #retryAt = 0;
  #deadline = Infinity;

  constructor(
    drains: Drains,
    { command }: Step,
    action: DrainAction,
    nodeNames: string[],
    warn: (message: string) => void,
  ) {
    const { engine } = drains.cluster;
    this.command = command;
    this.startedAt = engine.now;
    this.#drains = drains;
    this.#action = action;
    this.#nodeNames = nodeNames.toReversed();
    this.#warn = warn;
    this.#alarm = new Alarm(engine, () => drains.due.add(this));
    drains.due.add(this);
  }

  get blockedBy(): Iterable<string> {
    return [...this.#obstacles, ...this.#deadNode()];
  }

  /** kubectl stops before it starts. */
  refuse(why: string): void {
    this.#hasFailed = true;
    this.#obstacles.add(why);
  }

  podRemoved(pod: number): void {
    this.#blocked.delete(pod);
    if (this.#leaving.delete(pod) && !this.#isWaiting) this.#drains.due.add(this);
  }

  get #isWaiting(): boolean {
    return this.#mustRetry || this.#leaving.size > 0;
  }

  proceed(): void {
    const { cluster } = this.#drains;
    const { now } = cluster.engine;
    if (!Number.isNaN(this.endedAt)) return;
    for (const pod of this.#leaving) if (givenUpAt(cluster, pod, this.#action) <= now) this.#leaving.delete(pod);
    if (now >= this.#deadline && (this.#isWaiting || this.#blocked.size > 0)) this.#timeOut();
    if (now >= this.#retryAt) this.#evict();
    if (!this.#isWaiting) {
      this.#nextNode();
      return;
    }
    const givingUp = Math.min(...[...this.#leaving].map((pod) => givenUpAt(cluster, pod, this.#action)));
    this.#alarm.set(Math.min(this.#mustRetry ? this.#retryAt : Infinity, this.#deadline, givingUp));
  }

  #nextNode(): void {
    const { cluster, assigned, due } = this.#drains;
    const { engine, nodes, pods } = cluster;
    const name = this.#nodeNames.pop();
    this.#alarm.cancel();
    // A long drain that gets on is no retry loop.
    cluster.jobs.lastProgressAt = engine.now;
    if (name === undefined) {
      this.endedAt = engine.now;
      this.hasFinished = !this.#hasFailed;
      return;
    }
    const node = nodes.find(name);
    this.#nodeName = name;
    this.#retryAt = engine.now;
    this.#deadline = engine.now + this.#action.timeout;
    due.add(this);
    const fates = (node === NO_NODE ? [] : assigned.on(node)).map(
      (pod) => [pod, fateOf(cluster, pod, this.#action)] as const,
    );
    const refusals = fates.flatMap(([pod, fate]) => (typeof fate === 'object' ? [{ pod, ...fate }] : []));
    for (const { refusal } of refusals) this.#obstacles.add(refusal);
    if (refusals.length > 0) {
      const [{ pod, refusal }] = refusals;
      this.#fail(`cannot delete ${refusal}: ${pods.namespace(pod)}/${pods.name(pod)}`);
      return;
    }
    for (const [pod] of fates.filter(([, fate]) => fate === 'evict')) {
      this.#blocked.add(pod);
      this.#drains.follow(pod, this);
    }
  }

  #evict(): void {
    const { cluster, budgets } = this.#drains;
    const { disableEviction, gracePeriod } = this.#action;
    this.#retryAt = cluster.engine.now + RETRY_DELAY;
    for (const pod of this.#blocked) {
      const blocking = disableEviction ? [] : budgets.blocking(pod);
      for (const { object } of blocking) this.#obstacles.add(`PodDisruptionBudget ${object.namespace}/${object.name}`);
      if (blocking.length === 1) continue;
      this.#blocked.delete(pod);
      if (blocking.length > 1) this.#fail(`pod ${cluster.pods.name(pod)} has more than one PodDisruptionBudget`);
      else {
        this.#leaving.add(pod);
        cluster.lifecycle.delete(pod, {
          gracePeriod,
          ...(!disableEviction && { disruption: 'EvictionByEvictionAPI' }),
        });
      }
    }
    this.#mustRetry = this.#blocked.size > 0;
  }

  #timeOut(): void {
    const timeout = formatDuration(this.#action.timeout);
    for (const obstacle of [...this.#deadNode(), `the timeout of ${timeout}`]) this.#obstacles.add(obstacle);
    this.#mustRetry = false;
    this.#blocked.clear();
    this.#leaving.clear();
    this.#fail(`global timeout reached: ${timeout}`);
  }

  #fail(why: string): void {
    // One warning a drain: the rest shows in what blocked it.
    if (!this.#hasFailed) this.#warn(`unable to drain node "${this.#nodeName}": ${why}`);
    this.#hasFailed = true;
  }

  #deadNode(): string[] {
    const { nodes } = this.#drains.cluster;
    const isStuck = this.#leaving.size > 0 && !nodes.isResponding[nodes.find(this.#nodeName)];
    return isStuck ? [`pods that cannot stop, as node ${this.#nodeName} does not respond`] : [];
  }
}
