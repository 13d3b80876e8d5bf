import { type Cluster, Phase } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { PodPhase } from '../cluster/pod-table.ts';
import { CPU } from '../cluster/resources.ts';
import { selectsNode } from '../cluster/selectors.ts';
import { untoleratedTaint } from '../cluster/tolerations.ts';

/** Places each pod on the emptiest node that takes it. */
export class Scheduler {
  readonly #cluster: Cluster;
  readonly #waiting = new Set<number>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    const task = cluster.engine.task(Phase.Scheduler, () => this.#run());
    const retry = () => task.request();
    cluster.watch({
      podSchedulable: (pod) => {
        this.#waiting.add(pod);
        retry();
      },
      podStopped: (pod) => this.#waiting.delete(pod),
      podReleased: retry,
      nodeAdded: retry,
      nodeUpdated: retry,
    });
  }

  #run(): void {
    const { pods, nodes, lifecycle } = this.#cluster;
    const free = (node: number) => nodes.allocatable[CPU][node] - nodes.requested[CPU][node];
    for (const pod of [...this.#waiting].sort((a, b) => pods.priority(b) - pods.priority(a))) {
      const { requests, admitted } = pods.shape[pod];
      const [node] = (pods.pinnedNode[pod] === NO_NODE ? nodes.list() : [pods.pinnedNode[pod]])
        .filter(
          (row) => nodes.lacks(row, requests) < 0 && !untoleratedTaint(nodes.taints[row], admitted.spec.tolerations),
        )
        .filter((row) => selectsNode(admitted.spec, nodes.name[row], nodes.labels[row]))
        .sort((a, b) => free(b) - free(a));
      if (node === undefined || pods.phase[pod] !== PodPhase.Pending) continue;
      this.#waiting.delete(pod);
      lifecycle.place(pod, node);
      lifecycle.bind(pod);
    }
  }
}
