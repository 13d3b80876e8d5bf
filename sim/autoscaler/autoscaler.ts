import { type Cluster, Phase } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import type { WorkloadControllers } from '../controllers/workload-controllers.ts';
import { Alarm } from '../engine/alarm.ts';
import { SECOND } from '../model/duration.ts';
import { compareText } from '../model/meta.ts';
import type { Inspector } from '../scheduler/inspector.ts';
import { NodeGroup } from './node-group.ts';
import { Provisioning } from './provisioning.ts';
import { ScaleDown } from './scale-down.ts';
import { ScaleUp } from './scale-up.ts';
import { SpotReclaim } from './spot.ts';

export const SCAN_INTERVAL = 10 * SECOND;

/** Cluster Autoscaler, and the cloud behind it. It scans on a 10 s grid, but only when a scan could do something. */
export class Autoscaler {
  readonly provisioning: Provisioning;
  readonly #cluster: Cluster;
  #nextScan: Alarm | undefined = undefined;

  constructor(cluster: Cluster, scheduler: Inspector, budgets: DisruptionBudgets, { daemonSets }: WorkloadControllers) {
    this.#cluster = cluster;
    const groups = cluster.spec.nodePools
      .filter(({ autoscale, spot }) => autoscale || spot)
      .sort((a, b) => compareText(a.name, b.name))
      .map((pool) => new NodeGroup(cluster, pool, daemonSets));
    if (groups.length > 0) this.#followPools(groups);
    if (groups.some(({ pool }) => pool.spot)) new SpotReclaim(cluster, budgets);
    const scaleDown = groups.length > 0 ? this.#startScanning(scheduler, budgets, groups) : undefined;
    this.provisioning = new Provisioning(cluster, scheduler, groups, scaleDown);
  }

  #followPools(groups: readonly NodeGroup[]): void {
    const { engine, nodes } = this.#cluster;
    const groupOf = (node: number) => groups.find(({ pool }) => pool === nodes.pool[node]);
    const replenish = engine.task(Phase.Nodes, () => {
      for (const group of groups) group.replenish();
    });
    replenish.request();
    this.#cluster.watch({
      nodeAdded: (node) => groupOf(node)?.nodeAdded(node),
      nodeRemoved: (node) => {
        groupOf(node)?.nodeRemoved(node);
        replenish.request();
      },
    });
  }

  #startScanning(scheduler: Inspector, budgets: DisruptionBudgets, groups: readonly NodeGroup[]): ScaleDown {
    const { engine } = this.#cluster;
    const requestScan = (time = 0) => this.#requestScan(time);
    const scaleUp = new ScaleUp(this.#cluster, scheduler, groups, requestScan);
    const scaleDown = new ScaleDown(this.#cluster, scheduler, budgets, groups, requestScan);
    const scan = engine.task(Phase.Last, () => {
      if (engine.isFrozen) return;
      if (scaleUp.scan()) scaleDown.addedAt = engine.now;
      scaleDown.scan();
    });
    this.#nextScan = new Alarm(engine, () => scan.request());
    return scaleDown;
  }

  /** At the first point of the grid that is after now, and not before `time`. */
  #requestScan(time: number): void {
    const due = Math.ceil(Math.max(time, this.#cluster.engine.now + 1) / SCAN_INTERVAL) * SCAN_INTERVAL;
    if (this.#nextScan && due < this.#nextScan.time) this.#nextScan.set(due);
  }
}
