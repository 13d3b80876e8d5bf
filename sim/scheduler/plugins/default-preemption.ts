import type { Cluster } from '../../cluster/cluster.ts';
import type { DisruptionBudgets } from '../../cluster/disruption-budgets.ts';
import { NO_NODE, NO_POD, type NodeTable } from '../../cluster/node-table.ts';
import { addAmounts, type ResourceVector } from '../../cluster/resources.ts';
import type { Random } from '../../engine/random.ts';
import type { Attempt } from '../attempt.ts';
import { CandidateTable } from '../candidate-table.ts';
import type { ChangeLog } from '../change-log.ts';
import type { Demand } from '../demand.ts';
import { blockOf, countBits, dropBits, firstNodeOf, withoutFirst } from '../node-bits.ts';
import { NodeSample } from '../node-sample.ts';
import type { Nominations } from '../nominations.ts';
import { type Candidate, VictimSelection } from '../victim-selection.ts';

export const PREEMPTION = 'PreemptionByScheduler';
const MOST_TABLES = 16;

export interface Choice {
  readonly node: number;
  /** Most important first. */
  readonly victims: readonly number[];
}

/** Whether the node would hold these requests if it were empty. */
export function couldHold({ allocatable }: NodeTable, node: number, requests: ResourceVector): boolean {
  for (let resource = 0; resource < requests.length; resource++)
    if (requests[resource] > allocatable[resource][node]) return false;
  return true;
}

export class DefaultPreemption {
  /** Of all the pods that were ever placed. */
  lowestPriority = Infinity;
  readonly #cluster: Cluster;
  readonly #changes: ChangeLog;
  readonly #budgets: DisruptionBudgets;
  readonly #nominations: Nominations;
  /** Made on first use, as it follows every pod from then on. */
  #selection: VictimSelection | undefined = undefined;
  readonly #random: Random;
  /** Where the next search starts, as a share of the nodes. Only a success draws anew, so failures leave no trace. */
  #offset: number;
  /** The latest demands, each of which gets a table of its own at its second search. */
  readonly #tables = new Map<Demand, CandidateTable | undefined>();
  #latest: Demand | undefined = undefined;
  readonly #scratch: CandidateTable;
  /** The nodes that could hold the last demand, as of a position in the log of edits. */
  readonly #potential = new NodeSample();
  #potentialFor: Demand | undefined = undefined;
  #potentialAsOf = 0;
  /** The same, among a few. */
  readonly #fewPotential = new NodeSample();

  constructor(cluster: Cluster, changes: ChangeLog, budgets: DisruptionBudgets, nominations: Nominations) {
    this.#cluster = cluster;
    this.#changes = changes;
    this.#scratch = new CandidateTable(changes, cluster.pods);
    this.#budgets = budgets;
    this.#nominations = nominations;
    this.#random = cluster.engine.random(`preemption/${cluster.spec.clusterName}`);
    this.#offset = this.#random();
  }

  /** A preemptor whose node is still being cleared, and would then do, does not look for more victims. */
  isAwaitingVictims({ nominatedNode, demand }: Attempt): boolean {
    if (nominatedNode === NO_NODE || !demand.rules.admits(nominatedNode)) return false;
    const { pods } = this.#cluster;
    const isVictim = (pod: number) =>
      pods.priority(pod) < demand.priority && pods.details(pod).disruption === PREEMPTION;
    return pods.on(nominatedNode).some(isVictim);
  }

  /** For an attempt that found no node. `among`, if given, lists the only nodes where preempting could help. */
  choose(attempt: Attempt, among: readonly number[] | undefined): Choice | undefined {
    const { demand } = attempt;
    if (demand.priority <= this.lowestPriority || !attempt.mayPreempt) return undefined;
    const few = attempt.pinnedNode === NO_NODE ? among : [attempt.pinnedNode];
    const potential = few ? this.#potentialAmong(few, demand) : this.#potentialNodes(demand);
    if (potential.found === 0) return undefined;
    const table = (few ? undefined : this.#tableFor(attempt)) ?? this.#scratch;
    const best = this.#bestNode(attempt, potential, table);
    if (best === NO_NODE) return undefined;
    this.#offset = this.#random();
    const victims = this.#select(attempt, best)?.victims;
    return victims && { node: best, victims };
  }

  /** Adds to `room` what the node's pods of lower priority hold. */
  addEvictable(room: Float64Array, node: number, priority: number): void {
    if (priority <= this.lowestPriority) return;
    const { shape, residents } = this.#cluster.pods;
    for (let pod = residents.first(node); pod !== NO_POD; pod = residents.next(pod)) {
      const { admitted, requests } = shape[pod];
      if (admitted.priority < priority) addAmounts(room, requests, 1);
    }
  }

  /** It stops once there are enough candidates and one of them breaks no budget. */
  #bestNode(
    attempt: Attempt,
    { blocks, bits, blockCount, nodes, found: count }: NodeSample,
    table: CandidateTable,
  ): number {
    const { minCandidateNodesPercentage = 10, minCandidateNodesAbsolute = 100 } =
      attempt.demand.profile.preemption ?? {};
    const wanted = Math.max(minCandidateNodesAbsolute, Math.floor((count * minCandidateNodesPercentage) / 100));
    const start = nodes[Math.floor(this.#offset * count)];
    const first = blocks.indexOf(blockOf(start));
    let best = NO_NODE;
    let left = wanted;
    if (table === this.#scratch) table.fitCapacity();
    else table.sync();
    // The first block is visited twice: its tail at the start, and its head at the end.
    for (let step = 0; step <= blockCount; step++) {
      const at = (first + step) % blockCount;
      const range = step === 0 ? -1 << start : step === blockCount ? ~(-1 << start) : -1;
      for (let rest = this.#candidatesIn(blocks[at], bits[at] & range, attempt, table); rest !== 0; ) {
        const taken = countBits(rest) <= left ? rest : rest ^ dropBits(rest, Math.max(1, left));
        const node = table.bestOf(blocks[at], taken);
        if (best === NO_NODE || table.isBetter(node, best)) best = node;
        rest ^= taken;
        left -= countBits(taken);
        if (left <= 0 && !table.breaksBudget(best)) return best;
      }
    }
    return best;
  }

  #candidatesIn(block: number, bits: number, attempt: Attempt, table: CandidateTable): number {
    const unknown = table === this.#scratch ? bits : bits & ~table.known[block];
    for (let rest = unknown; rest !== 0; rest = withoutFirst(rest)) {
      const node = firstNodeOf(block, rest);
      table.set(node, this.#select(attempt, node));
    }
    return bits & table.candidates[block];
  }

  #select(attempt: Attempt, node: number): Candidate | undefined {
    this.#selection ??= this.#watch();
    return this.#selection.select(attempt, node);
  }

  #potentialNodes(demand: Demand): NodeSample {
    const { version } = demand.rules;
    if (this.#potentialFor === demand && this.#potentialAsOf === version) return this.#potential;
    this.#potentialFor = demand;
    this.#potentialAsOf = version;
    this.#potential.clear(this.#cluster.nodes.capacity);
    for (let node = 0; node < this.#cluster.nodes.rows; node++) this.#consider(node, demand, this.#potential);
    return this.#potential.listAll();
  }

  #potentialAmong(few: readonly number[], demand: Demand): NodeSample {
    this.#fewPotential.clear(this.#cluster.nodes.capacity);
    for (const node of few) this.#consider(node, demand, this.#fewPotential);
    return this.#fewPotential.listAll();
  }

  #consider(node: number, { rules, requests }: Demand, potential: NodeSample): void {
    if (rules.admits(node) && couldHold(this.#cluster.nodes, node, requests)) potential.addNode(node);
  }

  #tableFor({ demand, isPlain }: Attempt): CandidateTable | undefined {
    if (!isPlain || !this.#cluster.world.usesCaches) return undefined;
    const tables = this.#tables;
    if (demand === this.#latest && tables.get(demand)) return tables.get(demand);
    this.#latest = demand;
    const table =
      tables.get(demand) ?? (tables.has(demand) ? new CandidateTable(this.#changes, this.#cluster.pods) : undefined);
    tables.delete(demand);
    tables.set(demand, table);
    if (tables.size > MOST_TABLES) tables.delete([...tables.keys()][0]);
    return table;
  }

  /** What else the choice of victims rests on: when pods started, and which budgets cover them. */
  #watch(): VictimSelection {
    const { pods, objects } = this.#cluster;
    const forget = () => this.#tables.clear();
    const podStarted = (pod: number) => {
      for (const table of this.#tables.values()) table?.forget(pods.node(pod));
    };
    this.#cluster.watch({ podStarted });
    objects.of('PodDisruptionBudget').watch({ added: forget, updated: forget });
    return new VictimSelection(this.#cluster, this.#budgets, this.#nominations);
  }
}
