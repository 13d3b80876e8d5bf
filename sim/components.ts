import { Autoscaler } from './autoscaler/autoscaler.ts';
import type { Cluster } from './cluster/cluster.ts';
import { DisruptionBudgets } from './cluster/disruption-budgets.ts';
import { PodSelection } from './cluster/pod-selection.ts';
import { AssignedPods } from './controllers/assigned-pods.ts';
import { NodeLifecycle } from './controllers/node-lifecycle.ts';
import { NodePoolFailures } from './controllers/node-pool.ts';
import { PodGarbageCollector } from './controllers/pod-gc.ts';
import { TaintEviction } from './controllers/taint-eviction.ts';
import { WorkloadControllers } from './controllers/workload-controllers.ts';
import { Integrations } from './kueue/integrations/integrations.ts';
import { Kueue } from './kueue/kueue.ts';
import { ProvisioningRequests } from './kueue/provisioning-requests.ts';
import type { Inspector } from './scheduler/inspector.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import type { SimulationOptions } from './simulation.ts';
import { Timeline } from './timeline/timeline.ts';

/** What runs in one cluster. Each watches the cluster's state and acts on it; the fields are for reports to ask. */
export class Components {
  readonly cluster: Cluster;
  readonly selection: PodSelection;
  readonly budgets: DisruptionBudgets;
  readonly scheduler: Inspector;
  readonly controllers: WorkloadControllers;
  readonly autoscaler: Autoscaler;
  /** Present when any of its objects is. */
  readonly kueue: Kueue | undefined;
  readonly integrations: Integrations | undefined;

  constructor(cluster: Cluster, options: SimulationOptions, workers: readonly Components[]) {
    this.cluster = cluster;
    this.selection = new PodSelection(cluster);
    this.budgets = new DisruptionBudgets(cluster, this.selection);
    this.controllers = new WorkloadControllers(cluster);
    this.kueue = cluster.spec.kueue && new Kueue(cluster, cluster.spec.kueue);
    const ofWorkers = workers.flatMap(({ integrations }) => integrations ?? []);
    this.integrations = this.kueue && new Integrations(this.kueue, ofWorkers);
    const assigned = new AssignedPods(cluster);
    new NodeLifecycle(cluster);
    new TaintEviction(cluster, assigned);
    new PodGarbageCollector(cluster, assigned);
    new NodePoolFailures(cluster);
    if (cluster.spec.timeline.length > 0) new Timeline(cluster, this.budgets, assigned);
    this.scheduler = new Scheduler(cluster, this.selection, this.budgets, options.plugins).inspector;
    this.autoscaler = new Autoscaler(cluster, this.scheduler, this.budgets, this.controllers);
    if (this.integrations) new ProvisioningRequests(this.integrations.context, this.autoscaler);
  }
}
