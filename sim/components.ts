import type { Cluster } from './cluster/cluster.ts';
import type { SimulationOptions } from './simulation.ts';

/** What runs in one cluster. Each watches the cluster's state and acts on it; the fields are for reports to ask. */
export class Components {
  readonly cluster: Cluster;

  constructor(cluster: Cluster, options: SimulationOptions, workers: readonly Components[]) {
    this.cluster = cluster;
  }
}
