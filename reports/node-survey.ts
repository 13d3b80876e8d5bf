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

export function surveyNodes({ clusters }: Simulation, resources: readonly ResourceUse[]): NodeSurvey {
  const survey: NodeSurvey = { fullness: [], wholeGpus: 0, strandedGpus: 0 };
  for (const { nodes } of clusters) {
    const gpus = resources.filter(({ id, isGpu }) => isGpu && id < nodes.allocatable.length).map(({ id }) => id);
    const fullness = new Uint8Array(nodes.rows);
    for (const resource of [CPU, MEMORY, ...gpus]) raise(fullness, nodes, resource);
    for (const resource of gpus) countFree(survey, nodes, resource);
    const { isResponding } = nodes;
    for (let node = 0; node < fullness.length; node++) if (!isResponding[node]) fullness[node] = NO_NODE_THERE;
    survey.fullness.push(fullness);
  }
  return survey;
}

function raise(fullness: Uint8Array, nodes: NodeTable, resource: number): void {
  const allocatable = nodes.allocatable[resource];
  for (let node = 0; node < fullness.length; node++) {
    const percent = (100 * nodes.requested(resource, node)) / allocatable[node];
    if (percent > fullness[node]) fullness[node] = Math.min(percent, 100);
  }
}

function countFree(survey: NodeSurvey, nodes: NodeTable, resource: number): void {
  for (let node = 0; node < nodes.rows; node++) {
    if (!nodes.isResponding[node]) continue;
    if (nodes.requested(resource, node) === 0) survey.wholeGpus += nodes.free(resource, node);
    else survey.strandedGpus += Math.max(0, nodes.free(resource, node));
  }
}
