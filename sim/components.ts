import type { Cluster } from './cluster/cluster.ts';
import { DisruptionBudgets } from './cluster/disruption-budgets.ts';
import { PodSelection } from './cluster/pod-selection.ts';
import { WorkloadControllers } from './controllers/workload-controllers.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import type { SimulationOptions } from './simulation.ts';

/** What runs in one cluster. Each watches the cluster's state and acts on it; the fields are for reports to ask. */
export class Components {
  readonly cluster: Cluster;
  readonly selection: PodSelection;
  readonly budgets: DisruptionBudgets;
  readonly scheduler: Scheduler;
  readonly controllers: WorkloadControllers;

  constructor(cluster: Cluster, options: SimulationOptions, workers: readonly Components[]) {
    this.cluster = cluster;
    this.selection = new PodSelection(cluster);
    this.budgets = new DisruptionBudgets(cluster, this.selection);
    this.controllers = new WorkloadControllers(cluster);
    this.scheduler = new Scheduler(cluster);
  }
}
