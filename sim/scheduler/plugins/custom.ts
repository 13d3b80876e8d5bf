import type { Cluster } from '../../cluster/cluster.ts';
import { amountIn } from '../../cluster/resources.ts';
import { SECOND } from '../../model/duration.ts';
import { ValueError } from '../../model/value-error.ts';
import type { NodeView, PodSpecView, PodView, SchedulerPlugin } from '../custom-plugin.ts';
import { type DynamicPlugin, MAX_SCORE } from '../plugin.ts';

/** Runs a user's plugin as one of the scheduler's own. */
export function adapt(cluster: Cluster, plugin: SchedulerPlugin): DynamicPlugin {
  const { name } = plugin;
  const cursor = new NodeCursor(cluster);
  return {
    concerns: () => true,
    addFilters(pod, args, filters) {
      const view = specView(cluster, pod);
      filters.push({ plugin: name, refusal: (node) => plugin.filter?.(view, cursor.at(node), args) || undefined });
    },
    scorerFor: (pod, args) => ({
      plugin: name,
      isConstant: () => false,
      addScores({ nodes, size, totals }, weight) {
        const view = podView(cluster, pod);
        for (let index = 0; index < size; index++) {
          const score = plugin.score?.(view, cursor.at(nodes[index]), args) ?? Number.NaN;
          if (!(score >= 0 && score <= MAX_SCORE))
            throw new ValueError(
              `plugin ${name} gave node ${cursor.name} the score ${score}: it must be from 0 to 100`,
            );
          totals[index] += weight * Math.trunc(score);
        }
      },
    }),
  };
}

function specView({ pods, resources }: Cluster, pod: number): PodSpecView {
  const { admitted, requests } = pods.shape[pod];
  return {
    namespace: admitted.template.namespace,
    labels: admitted.template.labels,
    priority: admitted.priority,
    request(resource) {
      const id = resources.names.indexOf(resource);
      return id < 0 ? 0 : amountIn(requests, id);
    },
  };
}

/** It stays valid after the pod's row is reused. */
export function podView(cluster: Cluster, pod: number): PodView {
  const { pods } = cluster;
  return {
    ...specView(cluster, pod),
    name: pods.name(pod),
    labels: pods.labels(pod),
    createdAt: pods.createdAt(pod) / SECOND,
    duration: pods.duration(pod) / SECOND,
  };
}

class NodeCursor implements NodeView {
  readonly #cluster: Cluster;
  #node = 0;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  at(node: number): this {
    this.#node = node;
    return this;
  }

  get name() {
    return this.#cluster.nodes.name[this.#node];
  }

  get labels() {
    return this.#cluster.nodes.labels[this.#node];
  }

  allocatable(resource: string): number {
    const { nodes, resources } = this.#cluster;
    return nodes.allocatable[resources.names.indexOf(resource)]?.[this.#node] ?? 0;
  }

  requested(resource: string): number {
    const { nodes, resources } = this.#cluster;
    const id = resources.names.indexOf(resource);
    return nodes.allocatable[id] ? nodes.requested(id, this.#node) : 0;
  }
}
