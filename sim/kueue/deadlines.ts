import { Phase } from '../cluster/cluster.ts';
import type { Task } from '../engine/engine.ts';
import type { Random } from '../engine/random.ts';
import { MINUTE, parseDuration, SECOND } from '../model/duration.ts';
import type { WaitForPodsReady } from '../model/kueue-configuration.ts';
import type { Kueue } from './kueue.ts';
import { backoffSeconds } from './release.ts';
import type { Workload } from './workload.ts';

const JITTER = 0.0001;

/** What an admitted workload must do in time: get its pods ready, keep them so, and finish. */
export class Deadlines {
  readonly #kueue: Kueue;
  readonly #timeout: number;
  readonly #recoveryTimeout: number;
  readonly #requeuing: NonNullable<WaitForPodsReady['requeuingStrategy']>;
  readonly #isBlocking: boolean;
  readonly #random: Random;
  /** Most pods are ready within the instant, so timers are set only once it has settled. */
  readonly #unset: Workload[] = [];
  readonly #task: Task;

  constructor(kueue: Kueue) {
    const { engine, spec } = kueue.cluster;
    const config = kueue.config.waitForPodsReady;
    this.#kueue = kueue;
    this.#timeout = config ? parseDuration(config.timeout ?? 0) || 5 * MINUTE : Infinity;
    this.#recoveryTimeout = config?.recoveryTimeout === undefined ? Infinity : parseDuration(config.recoveryTimeout);
    this.#requeuing = config?.requeuingStrategy ?? {};
    this.#isBlocking = config?.blockAdmission ?? false;
    this.#random = engine.random(`kueue/${spec.clusterName}/backoff`);
    this.#task = engine.task(Phase.Last, () => this.#setTimers());
  }

  get blocksAdmission(): boolean {
    return this.#isBlocking && this.#kueue.ledger.hasUnreadyHolder;
  }

  get requeuesByEvictionTime(): boolean {
    return this.#requeuing.timestamp !== 'Creation';
  }

  /** It was admitted, or the readiness of its pods changed. */
  watch(workload: Workload): void {
    if (this.#timeout === Infinity && workload.template.maximumExecutionTimeSeconds === undefined) return;
    this.#unset.push(workload);
    this.#task.request();
  }

  #setTimers(): void {
    const unset = this.#unset;
    for (const workload of unset)
      if (workload.phase === 'Admitted' && !workload.isEvicted)
        this.#kueue.workloads.setTimer(workload, Math.min(this.#readyBy(workload), finishBy(workload)));
    while (unset.pop());
  }

  #readyBy({ podsReady, admittedAt, changedAt }: Workload): number {
    if (podsReady === 'WaitForStart') return admittedAt + this.#timeout;
    return podsReady === 'WaitForRecovery' ? changedAt + this.#recoveryTimeout : Infinity;
  }

  /** Its timer has fired. */
  enforce(workload: Workload): void {
    const { workloads, cluster } = this.#kueue;
    const { now } = cluster.engine;
    if (this.#readyBy(workload) <= now) this.#timeOut(workload, now);
    else if (finishBy(workload) <= now) {
      if (workload.setbacks) workload.setbacks.pastExecutionSeconds = 0;
      workloads.deactivate(workload, 'MaximumExecutionTimeExceeded', 'exceeding the maximum execution time');
    }
  }

  #timeOut(workload: Workload, now: number): void {
    const { workloads } = this.#kueue;
    const { backoffLimitCount = Infinity, backoffBaseSeconds = 60, backoffMaxSeconds = 3600 } = this.#requeuing;
    const count = (workload.setbacks?.requeueCount ?? 0) + 1;
    if (count > backoffLimitCount) {
      workloads.deactivate(workload, 'RequeuingLimitExceeded', 'exceeding the maximum number of re-queuing retries');
      return;
    }
    const wait = backoffSeconds(count, backoffBaseSeconds, backoffMaxSeconds) * SECOND * (1 + JITTER * this.#random());
    workloads.evict(workload, {
      reason: 'PodsReadyTimeout',
      cause: workload.podsReady,
      requeueAt: now + Math.round(wait),
    });
  }
}

function finishBy({ template, admittedAt, setbacks }: Workload): number {
  return (
    admittedAt + ((template.maximumExecutionTimeSeconds ?? Infinity) - (setbacks?.pastExecutionSeconds ?? 0)) * SECOND
  );
}
