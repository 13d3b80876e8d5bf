import { MILLISECOND } from '../model/duration.ts';
import type { Cluster } from './cluster.ts';

/** A simulated time as the API shows it, in whole seconds. */
export function timestampOf(cluster: Cluster, time: number): string {
  return `${new Date(cluster.world.scenario.epoch + time / MILLISECOND).toISOString().slice(0, -'.000Z'.length)}Z`;
}
