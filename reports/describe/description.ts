import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { JobRecord } from '../../sim/cluster/job-record.ts';
import type { Components } from '../../sim/components.ts';
import type { Target } from '../../sim/model/steps.ts';
import type { Subject } from '../objects/event-log.ts';
import { conditionOf, textOf } from '../objects/fields.ts';
import { Inspection } from '../objects/inspection.ts';
import { podLines } from './describe-pod.ts';
import { Histories, keyOf, ownersOf } from './histories.ts';
import { keepFinishedAround } from './keep-finished.ts';
import { entry, type Line, render, section } from './layout.ts';
import { nodeLines } from './node-layout.ts';
import { objectLines } from './object-layouts.ts';
import { Placements } from './placements.ts';
import { queueLines, quotaLines } from './queue-layout.ts';
import { formatTime, waitLines } from './wait-layout.ts';

/** Describes objects as kubectl does, and adds why they wait or went where they did. Make it before the run starts. */
export class Description {
  readonly inspection: Inspection;
  readonly #components: Components;
  readonly #histories: Histories;
  readonly #placements: Placements;
  /** The record of a bare pod's wait is reused once the pod has stopped. */
  readonly #waits = new Map<string, Line[]>();
  /** The last sight of the objects that were asked for by name and are no longer stored. */
  readonly #departed = new Map<string, Line[]>();
  #workloadsByOwner: Map<string, ApiObject> | undefined;

  constructor(components: Components, targets: readonly Target[]) {
    const { cluster } = components;
    // A Workload is stored, and so can be found by its name, only if all of them are kept.
    const isSingle = ({ kind, name }: Target) => name !== undefined && kind !== 'Workload' && kind !== 'Namespace';
    this.inspection = new Inspection(
      components,
      targets.flatMap((target) => (isSingle(target) ? [] : target.kind)),
    );
    this.#components = components;
    const histories = new Histories(cluster, targets);
    this.#histories = histories;
    keepFinishedAround(cluster, histories);
    this.#placements = new Placements(components, (pod) => histories.wantsPod(pod));
    const named = new Set(targets.flatMap(({ kind, name }) => (name === undefined ? [] : kind)));
    cluster.watch({
      podStopped: (pod) => {
        const job = histories.wantsPod(pod) && cluster.pods.job(pod);
        if (job) this.#waits.set(keyOf(histories.podSubject(pod)), this.#podWaitLines(pod, job));
      },
      podRemoved: (pod) => {
        if (named.has('Pod') && histories.wantsPod(pod))
          this.#departed.set(keyOf(histories.podSubject(pod)), this.#podLines(pod));
      },
    });
  }

  /** A text for each object that the target selects. One that was refused or is gone is found only by its name. */
  *texts(target: Target): Generator<string> {
    let isFound = false;
    for (const [subject, lines] of this.#present(target)) {
      isFound = true;
      yield render(lines) + render(this.#histories.of(subject).lines());
    }
    if (!isFound) for (const subject of this.#absent(target)) yield this.#absentText(subject);
  }

  has(target: Target): boolean {
    return this.inspection.has(target) || this.#absent(target).length > 0;
  }

  *#present(target: Target): Generator<[Subject, Line[]]> {
    const { cluster } = this.#components;
    const { kind } = target;
    if (kind === 'Pod') {
      for (const pod of this.inspection.rows(target)) yield [this.#histories.podSubject(pod), this.#podLines(pod)];
    } else if (kind === 'Node') {
      for (const node of this.inspection.rows(target))
        yield [{ kind, namespace: '', name: cluster.nodes.name[node] }, nodeLines(cluster, node)];
    } else {
      for (const manifest of this.inspection.select(target)) {
        const { namespace = '', name } = manifest.metadata;
        const object = cluster.objects.of(kind).get(name, namespace);
        yield [{ kind, namespace, name }, [...objectLines(manifest), ...(object ? this.#explanationOf(object) : [])]];
      }
    }
  }

  #absent({ kind, namespace, name }: Target): Subject[] {
    return this.#histories
      .subjects()
      .filter(
        (subject) =>
          subject.kind === kind && subject.name === name && subject.namespace === (namespace ?? subject.namespace),
      );
  }

  #absentText(subject: Subject): string {
    const now = formatTime(this.#components.cluster.engine.now);
    const lines = this.#departed.get(keyOf(subject)) ?? [
      ...entry('Name', subject.name),
      ...entry('Namespace', subject.namespace),
      ...entry('Status', `does not exist at ${now}; its events say why`),
    ];
    return render(lines) + render(this.#histories.of(subject).lines());
  }

  #podLines(pod: number): Line[] {
    const { cluster } = this.#components;
    const subject = this.#histories.podSubject(pod);
    const job = cluster.pods.isActive(pod) ? cluster.pods.job(pod) : undefined;
    const waits = job
      ? this.#podWaitLines(pod, job)
      : cluster.pods.isActive(pod)
        ? []
        : (this.#waits.get(keyOf(subject)) ?? []);
    return [
      ...podLines(cluster, pod, this.inspection.pods.of(pod)),
      ...waits,
      ...(cluster.pods.gates(pod) === 0 ? [] : this.#workloadLines(subject)),
      ...this.#placements.lines(pod),
    ];
  }

  #podWaitLines(pod: number, job: JobRecord): Line[] {
    const { cluster } = this.#components;
    const owner = cluster.pods.owner[pod].object;
    return waitLines(cluster, job, owner ? `Wait of ${job.template.manifest.kind}/${job.name}` : 'Wait');
  }

  /** What kubectl cannot show. */
  #explanationOf(object: ApiObject): Line[] {
    const { cluster, kueue } = this.#components;
    const workload = kueue?.objects.workloadOf(object);
    const job = object.job ?? workload?.owner.job;
    return [
      ...(job ? waitLines(cluster, job, 'Wait') : []),
      ...(workload?.phase === 'Pending' ? quotaLines(workload.localQueue?.clusterQueue) : []),
      ...this.#workloadLines(object),
      ...(kueue ? queueLines(kueue, object) : []),
      ...this.#placements.linesOfOwner(object),
    ];
  }

  /** Where the Workload that an object owns stands. */
  #workloadLines(owner: Subject): Line[] {
    const { cluster, kueue } = this.#components;
    this.#workloadsByOwner ??= new Map(
      cluster.objects
        .of('Workload')
        .all.flatMap((object) => ownersOf(object).map((one) => [keyOf(one), object] as const)),
    );
    const object = this.#workloadsByOwner.get(keyOf(owner));
    const workload = object && kueue?.objects.workloadOf(object);
    if (!workload) return [];
    const shown = this.inspection.stored(object);
    const flavors = workload.assignment?.podSets.flatMap((podSet) =>
      podSet.flavors.map(({ metadata }) => metadata.name),
    );
    const isPending = workload.phase === 'Pending';
    return section('Workload', [
      ...entry('Name', object.name),
      ...entry('Queue', textOf(shown, 'spec.queueName')),
      ...entry('Priority', workload.priority),
      ...entry('State', workload.isActive ? workload.phase : 'Deactivated'),
      ...entry('Flavors', [...new Set(flavors)].join(', ')),
      ...entry('Checks', workload.checks?.map(({ name, state }) => `${name}: ${state}`).join(', ')),
      ...entry('Cluster', textOf(shown, 'status.clusterName')),
      ...entry('Why', isPending ? conditionOf(shown, 'QuotaReserved')?.message : undefined),
      ...(isPending ? quotaLines(workload.localQueue?.clusterQueue) : []),
    ]);
  }
}
