import type { Cluster } from '../../cluster/cluster.ts';
import type { DisruptionBudgets } from '../../cluster/disruption-budgets.ts';
import { NO_NODE, NO_POD, type NodeTable } from '../../cluster/node-table.ts';
import { amountIn, type ResourceVector } from '../../cluster/resources.ts';
import type { Random } from '../../engine/random.ts';
import type { Attempt } from '../attempt.ts';
import { type ChangeLog, NodeFollower } from '../change-log.ts';
import type { Demand } from '../demand.ts';
import type { Nominations } from '../nominations.ts';
import { type Candidate, VictimSelection } from '../victim-selection.ts';

export const PREEMPTION = 'PreemptionByScheduler';
const MOST_MEMOS = 16;
const UNKNOWN = null;

/** Fewest budgets broken, lowest top priority, lowest sum of priorities, fewest victims, latest start. */
function isBetter(a: Candidate, b: Candidate): boolean {
  const order =
    a.violations - b.violations ||
    a.topPriority - b.topPriority ||
    a.prioritySum - b.prioritySum ||
    a.victims.length - b.victims.length ||
    b.topStart - a.topStart;
  return order < 0;
}

/** Whether the node would hold these requests if it were empty. */
export function couldHold({ allocatable }: NodeTable, node: number, requests: ResourceVector): boolean {
  for (let resource = 0; resource < requests.length; resource++)
    if (requests[resource] > allocatable[resource][node]) return false;
  return true;
}

/** One demand's candidates on the nodes that have not changed since they were worked out. */
class Memo extends NodeFollower {
  candidates: (Candidate | undefined | typeof UNKNOWN)[] = [];

  protected reset(): void {
    this.candidates = new Array(this.nodes.capacity).fill(UNKNOWN);
  }

  protected update(node: number): void {
    this.candidates[node] = UNKNOWN;
  }
}

export class DefaultPreemption {
  /** Of all the pods that were ever placed. */
  lowestPriority = Infinity;
  readonly #cluster: Cluster;
  readonly #changes: ChangeLog;
  readonly #selection: VictimSelection;
  readonly #random: Random;
  /** Where the next search starts, as a share of the nodes. Only a success draws anew, so failures leave no trace. */
  #offset: number;
  /** A demand gets its memo at its second search. */
  readonly #memos = new Map<Demand, Memo | undefined>();
  #isWatching = false;

  constructor(cluster: Cluster, changes: ChangeLog, budgets: DisruptionBudgets, nominations: Nominations) {
    this.#cluster = cluster;
    this.#changes = changes;
    this.#selection = new VictimSelection(cluster, changes, budgets, nominations);
    this.#random = cluster.engine.random(`preemption/${cluster.spec.clusterName}`);
    this.#offset = this.#random();
  }

  /** A preemptor whose node is still being cleared, and would then do, does not look for more victims. */
  isAwaitingVictims({ nominatedNode, demand }: Attempt): boolean {
    if (nominatedNode === NO_NODE || !demand.rules.admits(nominatedNode)) return false;
    const { pods, nodes } = this.#cluster;
    const isVictim = (pod: number) =>
      pods.priority(pod) < demand.priority && pods.details(pod).disruption === PREEMPTION;
    return pods.on(nodes, nominatedNode).some(isVictim);
  }

  /** For an attempt that found no node. `among`, if given, lists the only nodes where preempting could help. */
  choose(attempt: Attempt, among: readonly number[] | undefined): Candidate | undefined {
    const { rules, priority, requests } = attempt.demand;
    if (priority <= this.lowestPriority || !attempt.mayPreempt) return undefined;
    if (!this.#isWatching) this.#watch();
    this.#selection.residents.sync();
    const few = attempt.pinnedNode === NO_NODE ? among : [attempt.pinnedNode];
    const potential = few?.filter((node) => rules.admits(node) && couldHold(this.#cluster.nodes, node, requests));
    const best = this.#best(
      attempt,
      potential ?? this.#potentialNodes(attempt.demand),
      few ? undefined : this.#memoFor(attempt),
    );
    if (best) this.#offset = this.#random();
    return best;
  }

  /** How much of a resource the node's pods of lower priority hold. */
  evictable(node: number, resource: number, priority: number): number {
    if (priority <= this.lowestPriority) return 0;
    const { shape, nextOnNode } = this.#cluster.pods;
    let amount = 0;
    for (let pod = this.#cluster.nodes.firstPod[node]; pod !== NO_POD; pod = nextOnNode[pod])
      if (shape[pod].admitted.priority < priority) amount += amountIn(shape[pod].requests, resource);
    return amount;
  }

  /** It stops once there are enough candidates and one of them breaks no budget. */
  #best(attempt: Attempt, potential: readonly number[], memo: Memo | undefined): Candidate | undefined {
    const { minCandidateNodesPercentage = 10, minCandidateNodesAbsolute = 100 } =
      attempt.demand.profile.preemption ?? {};
    const count = potential.length;
    const wanted = Math.max(minCandidateNodesAbsolute, Math.floor((count * minCandidateNodesPercentage) / 100));
    let at = Math.floor(this.#offset * count);
    let best: Candidate | undefined;
    let found = 0;
    for (let step = 0; step < count && !(found >= wanted && best?.violations === 0); step++) {
      const node = potential[at];
      at = at + 1 === count ? 0 : at + 1;
      let candidate = memo ? memo.candidates[node] : UNKNOWN;
      if (candidate === UNKNOWN) {
        candidate = this.#selection.select(attempt, node);
        if (memo && !candidate?.isBudgeted) memo.candidates[node] = candidate;
      }
      if (!candidate) continue;
      found++;
      if (!best || isBetter(candidate, best)) best = candidate;
    }
    return best;
  }

  #potentialNodes({ rules, requests }: Demand): readonly number[] {
    const { nodes } = this.#cluster;
    const admitted = rules.list();
    const holdAll = requests.every((amount, resource) => amount <= rules.smallest(resource));
    return holdAll ? admitted : admitted.filter((node) => couldHold(nodes, node, requests));
  }

  #memoFor({ demand, isPlain }: Attempt): Memo | undefined {
    if (!isPlain || !this.#cluster.world.usesCaches) return undefined;
    const memos = this.#memos;
    const memo = memos.get(demand) ?? (memos.has(demand) ? new Memo(this.#changes) : undefined);
    memos.delete(demand);
    memos.set(demand, memo);
    if (memos.size > MOST_MEMOS) memos.delete([...memos.keys()][0]);
    memo?.sync();
    return memo;
  }

  /** What else the choice of victims rests on: when pods started, and which budgets cover them. */
  #watch(): void {
    const { pods, objects } = this.#cluster;
    const forget = () => this.#memos.clear();
    this.#isWatching = true;
    this.#cluster.watch({ podStarted: (pod) => this.#changes.record(pods.node[pod]) });
    objects.of('PodDisruptionBudget').watch({ added: forget, updated: forget });
  }
}
