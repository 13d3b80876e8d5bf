import type { ApiObject } from '../../sim/cluster/api-object.ts';
import { PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import type { Components } from '../../sim/components.ts';
import { counted, formatNumber, listed } from '../text.ts';
import { explanationLines } from './explanation-layout.ts';
import { entry, type Line, section } from './layout.ts';
import { tally } from './tally.ts';
import { formatTime } from './wait-layout.ts';

const STATES = ['', 'Pending', 'Binding', 'Starting', 'Running', 'Succeeded', 'Failed'];
const MOST_NODES = 8;

/** Why pods wait for a node, or went to the one that they did. */
export class Placements {
  readonly #components: Components;
  /** By the pod's sequence. */
  readonly #decisions = new Map<number, Line[]>();
  #podsByOwner: Map<ApiObject, number[]> | undefined;

  constructor(components: Components, isWanted: (pod: number) => boolean) {
    const { cluster, scheduler } = components;
    const { pods, nodes, engine } = cluster;
    this.#components = components;
    scheduler.explainPlacements(isWanted, (pod, explanation) => {
      const chosen = nodes.name[pods.node(pod)];
      const lines = [
        ...entry('Placed', `on ${chosen} at ${formatTime(engine.now)}`),
        ...explanationLines(explanation, chosen),
      ];
      this.#decisions.set(pods.sequence(pod), lines);
    });
  }

  lines(pod: number, title = 'Scheduling'): Line[] {
    const { cluster, scheduler } = this.#components;
    const { pods } = cluster;
    const decision = this.#decisions.get(pods.sequence(pod));
    if (decision) return section(title, decision);
    if (pods.shape[pod].admitted.spec.nodeName)
      return section(title, entry('Placed', 'by its nodeName, without the scheduler'));
    const explanation = pods.phase[pod] === PodPhase.Pending ? scheduler.explain(pod) : undefined;
    if (!explanation) return [];
    const whyNot = pods.gates(pod) === 0 ? scheduler.unschedulableMessage(pod) : 'it has scheduling gates';
    return section(title, [...entry('Not Placed', whyNot), ...explanationLines(explanation)]);
  }

  /** Where a controller's pods are, and why the first of them that waits does. */
  linesOfOwner(owner: ApiObject): Line[] {
    const { pods, nodes } = this.#components.cluster;
    const members = this.#podsOf(owner);
    const states = members.map((pod) =>
      pods.isActive(pod) && pods.has(pod, PodFlag.Deleted) ? 'Terminating' : STATES[pods.phase[pod]],
    );
    const hosts = members.flatMap(
      (pod) => pods.details(pod).nodeName ?? (pods.boundAt(pod) >= 0 ? nodes.name[pods.node(pod)] : []),
    );
    const waiting = members.find((pod) => pods.phase[pod] === PodPhase.Pending);
    const onNodes = tally(hosts).map(([node, count]) => `${node} (${counted(count, 'pod')})`);
    return [
      ...section('Pods', [
        ...entry(
          'States',
          tally(states)
            .map(([state, count]) => `${formatNumber(count)} ${state}`)
            .join(', '),
        ),
        ...entry('Nodes', listed(onNodes, MOST_NODES)),
      ]),
      ...(waiting === undefined ? [] : this.lines(waiting, `Scheduling of ${pods.name(waiting)}`)),
    ];
  }

  #podsOf(owner: ApiObject): number[] {
    const { pods } = this.#components.cluster;
    if (!this.#podsByOwner) {
      this.#podsByOwner = new Map();
      for (const pod of pods.list()) {
        for (let object = pods.owner[pod].object; object; object = object.owner) {
          if (!this.#podsByOwner.has(object)) this.#podsByOwner.set(object, []);
          this.#podsByOwner.get(object)?.push(pod);
        }
      }
    }
    return this.#podsByOwner.get(owner) ?? [];
  }
}
