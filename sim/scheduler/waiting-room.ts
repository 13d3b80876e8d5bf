import type { Cluster } from '../cluster/cluster.ts';
import { NO_NODE } from '../cluster/node-table.ts';
import { Cause, WaitClock } from '../cluster/wait-clock.ts';
import { setAt } from '../engine/columns.ts';
import type { Task } from '../engine/engine.ts';
import { removeFrom } from '../engine/remove-from.ts';
import type { Attempt } from './attempt.ts';
import type { ChangeLog } from './change-log.ts';
import type { Demand } from './demand.ts';
import { DomainLimit } from './domain-limit.ts';
import type { FreedNodes } from './freed-nodes.ts';
import { Level } from './level.ts';
import { firmLimits, type LevelTraits, mayFindVictims, traitsOf } from './level-traits.ts';
import { LimitWatches } from './limit-watches.ts';
import type { NodeRules } from './node-rules.ts';
import type { Nominations } from './nominations.ts';
import { PooledRoom } from './pooled-room.ts';
import { NO_ROW } from './request-tree.ts';
import { type Order, prioritySort, type WaitingGroup } from './waiting-group.ts';

/** With this many groups on a counter, waking them one by one would be quadratic. */
const CROWD = 8;
/** Up to this many sums of free room outlast their levels, since a short queue comes and goes all the time. */
const MOST_IDLE_POOLS = 64;
const NO_LIMITS: readonly DomainLimit[] = [];

/** Keeps each parked group where the change that could help it will find it, and says why it waits. */
export class WaitingRoom {
  readonly #cluster: Cluster;
  readonly #changes: ChangeLog;
  readonly #freed: FreedNodes;
  readonly #nominations: Nominations;
  readonly #order: Order;
  readonly #wake: (group: WaitingGroup) => void;
  readonly #levels: Level[] = [];
  readonly #levelsByKey = new Map<string, Level>();
  readonly #pooled = new Map<NodeRules, PooledRoom>();
  readonly #groupWatches: LimitWatches<WaitingGroup>;
  readonly #levelWatches: LimitWatches<Level>;
  #hasLevelWoken = false;
  /** The traits of the last attempts without limits, a plain one and another, as the next is often of the same demand. */
  readonly #lastTraits: ({ demand: Demand; version: number; traits: LevelTraits } | undefined)[] = [
    undefined,
    undefined,
  ];
  /** By node, the first of the groups that are pinned or nominated to it. */
  readonly #byNode: (WaitingGroup | undefined)[] = [];
  /** Groups that failed on the nodes freed so far, and are out of their trees until more are or none is left. */
  #passedOver: WaitingGroup[] = [];

  constructor(
    cluster: Cluster,
    changes: ChangeLog,
    freed: FreedNodes,
    nominations: Nominations,
    order: Order,
    task: Task,
    wake: (group: WaitingGroup) => void,
  ) {
    this.#cluster = cluster;
    this.#changes = changes;
    this.#freed = freed;
    this.#nominations = nominations;
    this.#order = order;
    this.#wake = wake;
    this.#groupWatches = new LimitWatches(wake);
    this.#levelWatches = new LimitWatches((level) => {
      this.#hasLevelWoken = level.hasNewCounts = true;
      task.request();
    });
  }

  /** After its head's attempt, which is still open, has failed. */
  park(group: WaitingGroup, attempt: Attempt): void {
    if (!(group.isParked && attempt.isPlain)) this.#file(group, attempt);
    if (this.#freed.isEmpty) group.level?.tree.add(group);
    else {
      group.level?.tree.remove(group);
      this.#passedOver.push(group);
      this.#freed.recheck();
    }
  }

  unpark(group: WaitingGroup): void {
    const { level } = group;
    if (group.isParked && group.node !== NO_NODE) this.#leaveNode(group);
    group.isParked = false;
    this.#groupWatches.remove(group);
    if (!level) return;
    group.level = undefined;
    level.tree.remove(group);
    level.count(group, -group.size);
    if (level.pods > 0) return;
    removeFrom(this.#levels, level);
    this.#levelsByKey.delete(level.traits.key);
    this.#levelWatches.remove(level);
    const { rules } = level.traits;
    if (this.#pooled.size > MOST_IDLE_POOLS && !this.#levels.some(({ traits }) => traits.rules === rules))
      this.#pooled.delete(rules);
  }

  /** The first group that a freed node could hold. Once there is none, those nodes are forgotten. */
  firstTaker(): WaitingGroup | undefined {
    const freed = this.#freed;
    if (this.#hasLevelWoken) this.#freeAll();
    if (freed.isEmpty) return undefined;
    let first: WaitingGroup | undefined;
    for (const level of this.#levels) {
      if (first && this.#order === prioritySort && level.traits.priority < first.head.priority) break;
      if (first ? !this.#precedes(level.tree.first, first) : level.tree.isEmpty) continue;
      const { list, count } = freed.roomsFor(level);
      const taker = level.tree.firstWithin(list, count);
      if (this.#precedes(taker, first)) first = taker;
    }
    if (first) return first;
    freed.clear();
    this.#readmit();
    return undefined;
  }

  /** Whether a group that asks for no more is parked already, so that the attempt cannot succeed. */
  isHopeless(attempt: Attempt): boolean {
    if (this.#levels.length === 0 || !this.#freed.isEmpty || !attempt.isPlain) return false;
    const level = this.#levelsByKey.get(this.#traitsOf(attempt).key);
    return level?.tree.firstWithin([attempt.demand.requests]) !== undefined;
  }

  nodeFreed(node: number): void {
    for (let group = this.#firstAt(node); group; group = this.#firstAt(node)) this.#wake(group);
    if (this.#levels.length === 0) return;
    this.#freed.add(node);
    this.#readmit();
  }

  /** For changes that may move the domains, or the objects that pods' rules are made from. */
  wakeLimited(): void {
    this.#groupWatches.wakeAll();
    this.#levelWatches.wakeAll();
  }

  updateCauses(): void {
    const { now } = this.#cluster.engine;
    for (const level of this.#levels) level.updateCause(now);
  }

  #precedes(group: WaitingGroup | undefined, rival: WaitingGroup | undefined): boolean {
    return group !== undefined && (!rival || this.#order(group.head, rival.head) < 0);
  }

  #freeAll(): void {
    this.#hasLevelWoken = false;
    this.#freed.addAll();
    this.#readmit();
  }

  #file(group: WaitingGroup, attempt: Attempt): void {
    const { now } = this.#cluster.engine;
    const { pinnedNode, nominatedNode, limits } = attempt;
    this.unpark(group);
    group.isParked = true;
    group.node = pinnedNode === NO_NODE ? nominatedNode : pinnedNode;
    if (group.node !== NO_NODE) this.#joinNode(group);
    const shared = group.node === NO_NODE && limits.length > 0 ? crowdedAmong(limits) : NO_LIMITS;
    const own = shared.length > 0 ? others(limits, shared) : limits;
    if (pinnedNode === NO_NODE && !this.#isShutOut(attempt, own))
      this.#enter(group, limits.length > 0 ? traitsOf(attempt, own, shared) : this.#traitsOf(attempt));
    this.#groupWatches.add(group, own, group.level !== undefined);
    if (attempt.isPlain) group.clock = group.level?.clock;
    else group.clock ??= new WaitClock(Cause.Held, now);
    if (!group.clock) return;
    const { level } = group;
    const { refusedBy } = attempt;
    const isCrowdsCause = !refusedBy || (refusedBy instanceof DomainLimit && shared.includes(refusedBy));
    // A crowd is seldom tried again, so its level keeps track of why it waits.
    if (level && shared.length > 0 && isCrowdsCause) group.clock.follow(level.clock, now);
    else if (level && nominatedNode === NO_NODE && !refusedBy) level.charge(group.clock, now);
    else group.clock.set(this.#causeOf(attempt), now);
  }

  #firstAt(node: number): WaitingGroup | undefined {
    return node < this.#byNode.length ? this.#byNode[node] : undefined;
  }

  #joinNode(group: WaitingGroup): void {
    group.nextAtNode = this.#firstAt(group.node);
    setAt(this.#byNode, group.node, group);
  }

  #leaveNode(group: WaitingGroup): void {
    let before = this.#byNode[group.node];
    if (before === group) this.#byNode[group.node] = group.nextAtNode;
    else {
      while (before && before.nextAtNode !== group) before = before.nextAtNode;
      if (before) before.nextAtNode = group.nextAtNode;
    }
    group.nextAtNode = undefined;
  }

  #readmit(): void {
    if (this.#passedOver.length === 0) return;
    for (const group of this.#passedOver) if (group.leaf === NO_ROW) group.level?.tree.add(group);
    this.#passedOver = [];
  }

  #enter(group: WaitingGroup, traits: LevelTraits): void {
    const { key } = traits;
    let level = this.#levelsByKey.get(key);
    if (!level) {
      const pooled = this.#pooled.get(traits.rules) ?? new PooledRoom(this.#changes, traits.rules);
      level = new Level(traits, pooled, this.#order, this.#cluster, this.#nominations);
      this.#pooled.set(traits.rules, pooled);
      this.#levelsByKey.set(key, level);
      this.#levelWatches.add(level, traits.limits, true);
      const lastAbove = this.#levels.findLastIndex((other) => other.traits.priority >= traits.priority);
      this.#levels.splice(lastAbove + 1, 0, level);
    }
    group.level = level;
    level.count(group, group.size);
  }

  /** For an attempt without limits. */
  #traitsOf(attempt: Attempt): LevelTraits {
    const { demand } = attempt;
    const { version } = demand.rules;
    const last = this.#lastTraits[Number(attempt.isPlain)];
    if (last?.demand === demand && last.version === version && last.traits.mayPreempt === mayFindVictims(attempt))
      return last.traits;
    const traits = traitsOf(attempt, NO_LIMITS, NO_LIMITS);
    this.#lastTraits[Number(attempt.isPlain)] = { demand, version, traits };
    return traits;
  }

  /** Whether these limits refuse every node, so that no room would help. */
  #isShutOut(attempt: Attempt, own: readonly DomainLimit[]): boolean {
    const limits = own.length > 0 ? firmLimits(attempt, own) : NO_LIMITS;
    if (limits.length === 0) return false;
    for (let node = 0; node < this.#cluster.nodes.rows; node++)
      if (attempt.demand.rules.admits(node) && limits.every((limit) => limit.refusal(node) === undefined)) return false;
    attempt.refusedBy ??= attempt.demand.rules.count > 0 ? limits[0] : undefined;
    return true;
  }

  #causeOf({ refusedBy, nominatedNode, pinnedNode, demand }: Attempt): number {
    if (nominatedNode !== NO_NODE) return Cause.Preempting;
    if (refusedBy) return refusedBy instanceof DomainLimit ? refusedBy.rule.cause : Cause.TaintsOrAffinity;
    if (pinnedNode === NO_NODE || !demand.rules.admits(pinnedNode)) return Cause.TaintsOrAffinity;
    return Cause.NoRoom + Math.max(0, this.#cluster.nodes.lacks(pinnedNode, demand.requests));
  }
}

function isCrowded({ counter }: DomainLimit): boolean {
  return (counter.waiters?.size ?? 0) >= CROWD;
}

/** A pod's affinity terms read one another's counts, so they are all among them or none is. */
function crowdedAmong(limits: readonly DomainLimit[]): DomainLimit[] {
  const areTermsCrowded = limits.every((limit) => !limit.rule.needsMore || isCrowded(limit));
  return limits.filter((limit) => (limit.rule.needsMore ? areTermsCrowded : isCrowded(limit)));
}

function others(limits: readonly DomainLimit[], shared: readonly DomainLimit[]): DomainLimit[] {
  return limits.filter((limit) => !shared.includes(limit));
}
