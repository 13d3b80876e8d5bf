import type { NodeTable } from '../sim/cluster/node-table.ts';
import { CPU, MEMORY } from '../sim/cluster/resources.ts';
import type { Simulation } from '../sim/simulation.ts';
import type { ResourceUse } from './metrics/capacity.ts';

/** The `fullness` of a row with no node, or whose node has failed. */
export const NO_NODE_THERE = 255;

export interface NodeSurvey {
  /** By cluster, then by node: the percentage that is requested of its fullest resource. */
  fullness: Uint8Array[];
  /** Free GPUs on nodes that have none in use, and on those that have. */
  wholeGpus: number;
  strandedGpus: number;
}

export interface QueueSurvey {
  pending: number;
  /** By resource, over all flavors. */
  resources: Map<string, { usage: number; nominal: number; borrowed: number }>;
}

export function surveyNodes({ clusters }: Simulation, resources: readonly ResourceUse[]): NodeSurvey {
  const survey: NodeSurvey = { fullness: [], wholeGpus: 0, strandedGpus: 0 };
  for (const { nodes } of clusters) {
    const gpus = resources.filter(({ id, isGpu }) => isGpu && id < nodes.allocatable.length).map(({ id }) => id);
    const fullness = new Uint8Array(nodes.rows);
    for (const resource of [CPU, MEMORY, ...gpus])
      raise(fullness, nodes.requested[resource], nodes.allocatable[resource]);
    for (const resource of gpus) countFree(survey, nodes, resource);
    const { isResponding } = nodes;
    for (let node = 0; node < fullness.length; node++) if (!isResponding[node]) fullness[node] = NO_NODE_THERE;
    survey.fullness.push(fullness);
  }
  return survey;
}

function raise(fullness: Uint8Array, requested: Float64Array, allocatable: Float64Array): void {
  for (let node = 0; node < fullness.length; node++) {
    const percent = (100 * requested[node]) / allocatable[node];
    if (percent > fullness[node]) fullness[node] = Math.min(percent, 100);
  }
}

function countFree(survey: NodeSurvey, nodes: NodeTable, resource: number): void {
  const requested = nodes.requested[resource];
  const allocatable = nodes.allocatable[resource];
  for (let node = 0; node < nodes.rows; node++) {
    if (!nodes.isResponding[node]) continue;
    if (requested[node] === 0) survey.wholeGpus += allocatable[node];
    else survey.strandedGpus += Math.max(0, allocatable[node] - requested[node]);
  }
}

/** Every ClusterQueue, a worker's after its cluster's name. */
export function surveyQueues({ allComponents }: Simulation): Map<string, QueueSurvey> {
  const surveys = new Map<string, QueueSurvey>();
  for (const { cluster, kueue } of allComponents) {
    const { clusterName } = cluster.spec;
    for (const queue of kueue?.queues.clusterQueues.values() ?? []) {
      const resources: QueueSurvey['resources'] = new Map();
      for (const { resource, usage, nominal } of queue.quotas) {
        const total = resources.get(resource) ?? { usage: 0, nominal: 0, borrowed: 0 };
        total.usage += usage;
        total.nominal += nominal;
        total.borrowed += Math.max(0, usage - nominal);
        resources.set(resource, total);
      }
      surveys.set(clusterName ? `${clusterName}/${queue.name}` : queue.name, {
        pending: queue.pendingCount,
        resources,
      });
    }
  }
  return surveys;
}
