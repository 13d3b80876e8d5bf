import { Cause } from '../cluster/wait-clock.ts';
import { Alarm } from '../engine/alarm.ts';
import { parseDistribution, samplerOf } from '../model/distribution.ts';
import { withDraws } from '../model/draws.ts';
import { SECOND } from '../model/duration.ts';
import type { AdmissionCheck } from '../model/kueue.ts';
import { type CheckController, MULTIKUEUE_CONTROLLER } from './extensions.ts';
import type { Kueue } from './kueue.ts';
import type { Assignment, CheckState, Workload } from './workload.ts';

const DURATION = 'kubecast/duration';
/** The longest of Kueue's waits between tries to place a workload whose nodes have been provisioned. */
const SECOND_PASS_INTERVAL = 30 * SECOND;

/** Stands in for any controller: the check passes after its `kubecast/duration`. */
class TimedChecks implements CheckController {
  readonly #kueue: Kueue;
  readonly #samplers = new WeakMap<AdmissionCheck, () => number>();
  readonly #alarms = new Map<string, Alarm>();

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
  }

  problem(): undefined {}

  begin(workload: Workload, check: AdmissionCheck): void {
    const { cluster, checks } = this.#kueue;
    const { name } = check.metadata;
    const alarm = new Alarm(cluster.engine, () => checks.set(workload, name, 'Ready', `Passed after its ${DURATION}`));
    alarm.set(cluster.engine.now + this.#samplerOf(check)());
    this.#alarms.set(`${workload.sequence} ${name}`, alarm);
  }

  end(workload: Workload, check: AdmissionCheck): void {
    const key = `${workload.sequence} ${check.metadata.name}`;
    this.#alarms.get(key)?.cancel();
    this.#alarms.delete(key);
  }

  #samplerOf(check: AdmissionCheck): () => number {
    const { engine, objects } = this.#kueue.cluster;
    const { name, annotations } = check.metadata;
    let sampler = this.#samplers.get(check);
    if (!sampler) {
      const text = withDraws(annotations?.[DURATION], objects.of(check.kind).get(name)?.draws ?? []);
      sampler = samplerOf(parseDistribution('duration', String(text)), engine.random(`AdmissionCheck/${name}`));
      this.#samplers.set(check, sampler);
    }
    return sampler;
  }
}

/** The checks that a workload must pass between reserving quota and being admitted. */
export class AdmissionChecks {
  /** By `controllerName`. */
  readonly controllers = new Map<string, CheckController>();
  readonly #kueue: Kueue;
  readonly #timed: TimedChecks;

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
    this.#timed = new TimedChecks(kueue);
  }

  #controllerOf({ metadata, spec }: AdmissionCheck): CheckController | undefined {
    return metadata.annotations?.[DURATION] === undefined ? this.controllers.get(spec.controllerName) : this.#timed;
  }

  /** Why the check is not active, if it is not. */
  problemOf(check: AdmissionCheck): string | undefined {
    const controller = this.#controllerOf(check);
    if (controller) return controller.problem(check);
    return `No controller ${check.spec.controllerName} is simulated: annotate the check with ${DURATION} to let it pass`;
  }

  /** Gives a workload that holds quota the checks that its queue now has for its flavors, and admits it if it can. */
  sync(workload: Workload): void {
    const { assignment } = workload;
    if (assignment && (workload.checks || assignment.queue.checks.length > 0)) this.#begin(workload, assignment);
    this.#kueue.workloads.admitIfReady(workload);
  }

  #begin(workload: Workload, assignment: Assignment): void {
    const flavors = assignment.podSets.flatMap((podSet) => podSet.flavors.map(({ metadata }) => metadata.name));
    const rules = assignment.queue.checks.filter(
      ({ onFlavors }) => onFlavors?.some((name) => flavors.includes(name)) ?? true,
    );
    const before = workload.checks ?? [];
    const since = this.#kueue.cluster.engine.now;
    const states = rules.map(
      ({
        check: {
          metadata: { name },
        },
      }): CheckState =>
        before.find((one) => one.name === name) ?? {
          name,
          state: 'Pending',
          message: '',
          since,
          retryCount: 0,
          end: undefined,
        },
    );
    workload.checks = states.length > 0 ? states : undefined;
    for (const state of before) if (!states.includes(state)) end(state);
    for (const [index, { check }] of rules.entries()) {
      const controller = this.#controllerOf(check);
      // A check that fails at once takes the reservation with it.
      if (!controller || states[index].end || workload.assignment !== assignment || workload.isEvicted) continue;
      states[index].end = () => controller.end(workload, check);
      controller.begin(workload, check);
    }
  }

  /** A controller's answer. `Retry` evicts the workload, for `requeueAfter` at least; `Rejected` deactivates it. */
  set(workload: Workload, name: string, state: CheckState['state'], message: string, requeueAfter = 0): void {
    const { workloads, cluster } = this.#kueue;
    const { now } = cluster.engine;
    const check = workload.checks?.find((one) => one.name === name);
    if (!check?.end) return;
    if (check.state !== state) check.since = now;
    check.state = state;
    check.message = message;
    if (state === 'Rejected')
      workloads.deactivate(workload, 'AdmissionCheck', `Admission check(s): ${name}, were rejected`);
    else if (state === 'Retry') workloads.evict(workload, { reason: 'AdmissionCheck', requeueAt: now + requeueAfter });
    else workloads.admitIfReady(workload);
  }

  causeOfWait({ checks }: Workload): number {
    const name = checks?.find(({ state }) => state !== 'Ready')?.name;
    const check = this.#kueue.queues.admissionChecks.get(name ?? '');
    return (check && this.#controllerOf(check)?.cause) ?? Cause.AdmissionCheck;
  }

  /** Places the pod sets that waited for their nodes. Returns false, and tries again later, if there is no room. */
  placeDelayed(workload: Workload): boolean {
    const { assignment, placement } = workload;
    if (!assignment || assignment.delayedRequests.length === 0) return true;
    const { topologies, workloads, cluster } = this.#kueue;
    const isElsewhere = assignment.queue.checks.some(
      ({ check }) => check.spec.controllerName === MULTIKUEUE_CONTROLLER,
    );
    if (isElsewhere || !topologies) return true;
    placement?.release();
    const found = topologies.place([...assignment.requests, ...assignment.delayedRequests], false);
    if (found && !found.isInvalid) workload.placement = found;
    workload.placement?.hold();
    if (workload.placement === placement) workloads.setTimer(workload, cluster.engine.now + SECOND_PASS_INTERVAL);
    else this.#kueue.scheduler.roomChanged();
    return workload.placement !== placement;
  }

  /** Its reservation is over, and its next one starts the checks anew. */
  reset(workload: Workload): void {
    this.end(workload);
    for (const check of workload.checks ?? []) {
      if (check.state === 'Pending') continue;
      check.retryCount = check.state === 'Retry' ? check.retryCount + 1 : 0;
      check.message = `Reset to Pending after eviction. Previously: ${check.state}`;
      check.state = 'Pending';
      check.since = this.#kueue.cluster.engine.now;
    }
  }

  end({ checks }: Workload): void {
    if (checks) for (const check of checks) end(check);
  }
}

function end(check: CheckState): void {
  const tellController = check.end;
  check.end = undefined;
  tellController?.();
}
