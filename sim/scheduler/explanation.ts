import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import type { Attempt } from './attempt.ts';
import { factsOf } from './node-rules.ts';
import type { NodeSample } from './node-sample.ts';
import { namedNodes } from './plugins/node-affinity.ts';
import { BALANCE, FIT } from './profile.ts';

export interface FilterVerdict {
  plugin: string;
  /** Empty if the node passes. */
  reasons: string[];
}

interface PluginScore {
  plugin: string;
  /** From 0 to 100. */
  score: number;
  weight: number;
}

export interface NodeVerdict {
  name: string;
  isFeasible: boolean;
  /** In the order in which they run. Filters with nothing to check for this pod are left out. */
  filters: FilterVerdict[];
  /** Only for the feasible nodes that the search reached. */
  scores?: PluginScore[];
  total?: number;
}

/** How a pod fares on every node at one moment. */
export interface Explanation {
  schedulerName: string;
  /** Those that were scored, best first, and then the others. */
  nodes: NodeVerdict[];
}

const UNLISTED = "node(s) didn't satisfy plugin(s) [NodeAffinity]";

export function explain(cluster: Cluster, attempt: Attempt, sample: NodeSample): Explanation {
  const scores = scoresOf(attempt, sample);
  const verdictsOn = judge(cluster, attempt);
  const nodes = cluster.nodes.list().map((node): NodeVerdict => {
    const filters = verdictsOn(node);
    const verdict = { name: cluster.nodes.name[node], isFeasible: !filters.some(isRefusal), filters };
    const own = scores.get(node);
    return own
      ? { ...verdict, scores: own, total: own.reduce((sum, { score, weight }) => sum + score * weight, 0) }
      : verdict;
  });
  nodes.sort((a, b) => (b.total ?? -1) - (a.total ?? -1) || Number(b.isFeasible) - Number(a.isFeasible));
  return { schedulerName: attempt.demand.profile.name, nodes };
}

export function isRefusal({ reasons }: FilterVerdict): boolean {
  return reasons.length > 0;
}

/** Gives each filter's verdict on a node: with its nominees, and if those all pass, without. */
export function judge({ nodes, pods }: Cluster, attempt: Attempt): (node: number) => FilterVerdict[] {
  const { pinnedNode, demand } = attempt;
  const { profile, rules } = demand;
  const named = profile.filterNames.includes('NodeAffinity')
    ? namedNodes(pods.shape[attempt.pod].admitted.spec)
    : undefined;
  const checks = profile.filterNames.flatMap((name) => {
    const fixed = profile.staticFilters.find((configured) => configured.name === name);
    const filters = attempt.filters.filter(({ plugin }) => plugin === name);
    const check = (node: number): (string | undefined)[] => {
      if (name === FIT) return profile.fit.refusals(demand.requests, node);
      if (fixed) return [fixed.plugin.filter?.(rules.needs, factsOf(nodes, node), fixed.args)];
      return [filters.map((filter) => filter.refusal(node)).find((reason) => reason !== undefined)];
    };
    const isIdle = name.startsWith('Volume') ? rules.needs.volumes.length === 0 : false;
    return name === FIT || (fixed && !isIdle) || filters.length > 0 ? { name, check } : [];
  });
  const verdictsOn = (node: number) =>
    checks.map(({ name, check }) => ({ plugin: name, reasons: check(node).filter((reason) => reason !== undefined) }));
  return (node) => {
    const isListed = pinnedNode === NO_NODE ? (named?.has(nodes.name[node]) ?? true) : node === pinnedNode;
    if (!isListed) return [{ plugin: 'NodeAffinity', reasons: [UNLISTED] }];
    attempt.supposeNominees(node, 1);
    const verdicts = verdictsOn(node);
    attempt.supposeNominees(node, -1);
    return verdicts.some(isRefusal) ? verdicts : verdictsOn(node);
  };
}

function scoresOf(attempt: Attempt, sample: NodeSample): Map<number, PluginScore[]> {
  const { profile, shape, balanceWeight } = attempt.demand;
  const nodes = [...sample.nodes.subarray(0, sample.size)];
  const columns = new Map<string, number[]>();
  for (const scorer of [...attempt.demand.rules.scorers, ...attempt.scorers()]) {
    sample.totals.fill(0);
    scorer.addScores(sample, 1);
    columns.set(scorer.plugin, [...sample.totals.subarray(0, sample.size)]);
  }
  columns.set(
    FIT,
    nodes.map((node) => profile.fit.score(shape, node)),
  );
  if (balanceWeight > 0)
    columns.set(
      BALANCE,
      nodes.map((node) => profile.balance.score(shape.requests, node)),
    );
  const rowOf = (index: number) =>
    [...profile.weights].flatMap(([plugin, weight]) => {
      const column = columns.get(plugin);
      return column ? { plugin, score: column[index], weight } : [];
    });
  return new Map(nodes.map((node, index) => [node, rowOf(index)]));
}
