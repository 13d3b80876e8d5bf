import type { Cluster } from '../../cluster/cluster.ts';
import { type HostPort, hostPortsOf, portsConflict } from '../../cluster/host-ports.ts';
import { NO_POD } from '../../cluster/node-table.ts';
import type { DynamicPlugin, NodeFilter, PluginContext } from '../plugin.ts';

export function nodePorts({ cluster }: PluginContext): DynamicPlugin {
  return {
    concerns: (spec) => hostPortsOf(spec).length > 0,
    addFilters(pod, _args, filters) {
      const { hostPorts } = cluster.pods.shape[pod].admitted;
      if (hostPorts.length > 0) filters.push(new PortsFilter(cluster, hostPorts));
    },
  };
}

class PortsFilter implements NodeFilter {
  readonly plugin = 'NodePorts';
  readonly #cluster: Cluster;
  readonly #wanted: readonly HostPort[];
  /** By node. */
  readonly #supposed = new Map<number, number>();

  constructor(cluster: Cluster, wanted: readonly HostPort[]) {
    this.#cluster = cluster;
    this.#wanted = wanted;
  }

  refusal(node: number): string | undefined {
    const { pods } = this.#cluster;
    let conflicts = this.#supposed.get(node) ?? 0;
    for (let pod = pods.residents.first(node); pod !== NO_POD; pod = pods.residents.next(pod))
      if (this.#conflicts(pod)) conflicts++;
    return conflicts > 0 ? "node(s) didn't have free ports for the requested pod ports" : undefined;
  }

  suppose(pod: number, node: number, sign: number): void {
    if (this.#conflicts(pod)) this.#supposed.set(node, (this.#supposed.get(node) ?? 0) + sign);
  }

  #conflicts(pod: number): boolean {
    const taken = this.#cluster.pods.shape[pod].admitted.hostPorts;
    return taken.length > 0 && portsConflict(this.#wanted, taken);
  }
}
