import { type Cluster, Phase } from '../../cluster/cluster.ts';
import type { Task } from '../../engine/engine.ts';
import type { AdmissionStatus, ResourceFlavor, Topology } from '../../model/kueue.ts';
import { isSame } from '../../model/same.ts';
import type { PlacementRequest, Topologies } from '../extensions.ts';
import type { Kueue } from '../kueue.ts';
import { asksForTopology } from '../layout.ts';
import { RELEASE } from '../release.ts';
import type { Assignment, PodSet } from '../workload.ts';
import { chooseWithLeader } from './choose-with-leader.ts';
import { NO_DOMAIN } from './domain-tree.ts';
import { FlavorTopology } from './flavor-topology.ts';
import { type GapFilling, levelKeyOf, Need } from './need.ts';
import { allotmentsOf, type PodSetPlacement, recordedAllotments, TopologyPlacement } from './placement.ts';
import { RoomCache } from './room-cache.ts';
import type { Seating } from './seating.ts';
import { describeShortfall } from './shortfall.ts';
import type { Share } from './spread.ts';
import { isPlacedByKueue } from './topology-request.ts';

/** Is told why pods do not fit. */
type Complaint = (message: string) => void;

/** Topology-aware scheduling: follows the room in every flavor's domains, and finds workloads a place in it. */
export class TopologyCache implements Topologies {
  readonly room: RoomCache;
  readonly #roomIfEmpty: RoomCache;
  readonly #kueue: Kueue;
  readonly #cluster: Cluster;
  readonly #gapFilling: GapFilling;
  /** By flavor name, made when first asked for. */
  readonly #topologies = new Map<string, FlavorTopology>();
  /** Kueue tries a workload with an invalid assignment again without pause, so any change of room must wake it. */
  #hasInvalid = false;
  readonly #retry: Task;

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
    this.#cluster = kueue.cluster;
    this.#retry = kueue.cluster.engine.task(Phase.KueueControllers, () => kueue.retryInadmissible());
    this.room = new RoomCache(kueue.cluster, false);
    this.#roomIfEmpty = new RoomCache(kueue.cluster, true);
    const byDefault = kueue.gates.TASProfileMixed ? 'unconstrained' : 'never';
    this.#gapFilling = kueue.gates.TASProfileLeastFreeCapacity ? 'always' : byDefault;
  }

  mismatch({ topologyRequest }: PodSet, flavor: ResourceFlavor, isQueueTopologyOnly: boolean): string | undefined {
    const name = `Flavor "${flavor.metadata.name}"`;
    const hasTopology = flavor.spec?.topologyName !== undefined;
    if (!asksForTopology(topologyRequest))
      return hasTopology && !isQueueTopologyOnly ? `${name} supports only TopologyAwareScheduling` : undefined;
    if (!hasTopology) return `${name} does not support TopologyAwareScheduling`;
    const levels = this.#topologyOf(flavor)?.levels;
    if (!levels) return `${name} information missing in TAS cache`;
    const keys = [levelKeyOf(topologyRequest, levels) ?? '', topologyRequest?.podSetSliceRequiredTopology ?? levels[0]];
    return keys.every((key) => levels.includes(key)) ? undefined : `${name} does not contain the requested level`;
  }

  place(requests: readonly PlacementRequest[], assumeEmpty: boolean): TopologyPlacement | undefined {
    const room = assumeEmpty ? this.#roomIfEmpty : this.room;
    const podSets = requests.length === 1 ? this.#placeAlone(requests[0], room) : this.#placeInTurn(requests, room);
    const placement = podSets && new TopologyPlacement(podSets);
    if (placement?.isInvalid && !assumeEmpty) this.#noteInvalid(requests[0].flavor);
    return placement;
  }

  /** Negative room counts for less the larger the pods are, so with any there a failure says nothing of larger ones. */
  lacksRoomFor(request: PlacementRequest): boolean {
    const need = request.podSet.topologyRequest?.podSetGroupName ? undefined : this.#needOf(request);
    return !!need && !need.problem && !this.room.choose(need, request.count) && !this.room.isOverdrawn(need);
  }

  #noteInvalid({ metadata }: ResourceFlavor): void {
    this.#hasInvalid = true;
    this.#cluster.warn(
      `A fault of Kueue ${RELEASE.version} keeps a workload out of the flavor ${metadata.name} until the room there changes: it is given nodes that do not hold its leader, or a node with more assigned than it has.`,
    );
  }

  #retryInvalid(): void {
    if (!this.#hasInvalid) return;
    this.#hasInvalid = false;
    this.#retry.request();
  }

  explain(requests: readonly PlacementRequest[]): string {
    let explanation = '';
    this.#placeInTurn(requests, this.room, (message) => {
      explanation = message;
    });
    return explanation;
  }

  freeIn({ metadata }: ResourceFlavor, resource: number): number {
    const topology = this.#topologies.get(metadata.name);
    topology?.refresh();
    return topology ? (topology.pooledFree[resource] ?? 0) : Infinity;
  }

  restore({ podSets }: Assignment, recorded: AdmissionStatus): TopologyPlacement | undefined {
    const parts = podSets.flatMap(({ podSet, flavors: [flavor] }, index) => {
      const { podSetAssignments } = recorded;
      const { topologyAssignment } =
        podSetAssignments.find(({ name }) => name === podSet.name) ?? podSetAssignments[index] ?? {};
      const need = topologyAssignment && flavor && this.#newNeed(podSet, flavor);
      return need ? [{ index, need, allotments: recordedAllotments(need, topologyAssignment) }] : [];
    });
    return parts.length > 0 ? new TopologyPlacement(parts) : undefined;
  }

  /** The admitted workloads that have pods assigned to a node. */
  guestsOf(hostname: string): Seating[] {
    return [...this.#topologies.values()].flatMap((topology) => topology.guestsOf(hostname));
  }

  /** Each pod set, or leader with its workers, takes what the earlier ones left. */
  #placeInTurn(requests: readonly PlacementRequest[], room: RoomCache, complain?: Complaint) {
    const placed: PodSetPlacement[] = [];
    for (const request of requests) {
      if (placed.some(({ index }) => index === request.index)) continue;
      const group = request.podSet.topologyRequest?.podSetGroupName;
      const partner = group && requests.findLast(({ podSet }) => podSet.topologyRequest?.podSetGroupName === group);
      const parts =
        partner && partner !== request
          ? this.#placeWithLeader(request, partner, room, complain)
          : this.#placeAlone(request, room, complain);
      if (!parts) break;
      setAside(parts, 1);
      placed.push(...parts);
    }
    setAside(placed, -1);
    return placed.length === requests.length ? placed : undefined;
  }

  #placeAlone(request: PlacementRequest, room: RoomCache, complain?: Complaint) {
    const { count, index } = request;
    const need = this.#needOf(request);
    if (need?.problem) complain?.(need.problem);
    if (!need || need.problem) return undefined;
    const shares = room.choose(need, count);
    if (!shares) complain?.(describeShortfall(this.#cluster, need, room.countsFor(need), count));
    return shares && [partOf(index, need, shares, shares.some(isNegative))];
  }

  #placeWithLeader(first: PlacementRequest, second: PlacementRequest, room: RoomCache, complain?: Complaint) {
    const [workers, leader] = second.count > first.count ? [second, first] : [first, second];
    const need = this.#needOf(workers);
    const leaderNeed = this.#needOf(leader, workers.flavor);
    if (need?.problem) complain?.(need.problem);
    if (!need || need.problem || !leaderNeed) return undefined;
    const counts = room.countsFor(need, leaderNeed);
    const party = chooseWithLeader(counts, need.layout, workers.count);
    if (!party) complain?.(describeShortfall(this.#cluster, need, counts, workers.count));
    if (!party) return undefined;
    const ofWorkers = party.workers.filter(({ units }) => units > 0);
    const isInvalid = party.leader === NO_DOMAIN;
    return [
      partOf(workers.index, need, ofWorkers, isInvalid),
      partOf(leader.index, leaderNeed, isInvalid ? [] : [{ domain: party.leader, units: 1 }], isInvalid),
    ];
  }

  #needOf(request: PlacementRequest, flavor = request.flavor): Need | undefined {
    if (request.need?.flavor !== flavor) request.need = this.#newNeed(request.podSet, flavor);
    return request.need;
  }

  #newNeed(podSet: PodSet, flavor: ResourceFlavor): Need | undefined {
    const topology = this.#topologyOf(flavor);
    return topology && new Need(topology, flavor, podSet, this.#gapFilling);
  }

  /** Levels and node labels cannot be edited, but a flavor can be deleted and made again with others. */
  #topologyOf({ metadata, spec }: ResourceFlavor): FlavorTopology | undefined {
    const object = this.#cluster.objects.of<Topology>('Topology').get(spec?.topologyName ?? '');
    if (!object) return undefined;
    const levels = object.manifest.spec.levels.map(({ nodeLabel }) => nodeLabel);
    const known = this.#topologies.get(metadata.name);
    const hasSameLevels = known?.levels.length === levels.length && levels.every((one, i) => one === known.levels[i]);
    if (hasSameLevels && isSame(known.nodeLabels, spec?.nodeLabels)) return known;
    if (this.#topologies.size === 0) this.#watch();
    const topology = new FlavorTopology(this.#cluster, object.name, levels, spec?.nodeLabels);
    this.#topologies.set(metadata.name, topology);
    return topology;
  }

  /** A change to a node retries the workloads that wait. Another pod's end frees room, but wakes nobody. */
  #watch(): void {
    const { pods } = this.#cluster;
    const nodeChanged = (node: number) => {
      if (this.#touch(node)) this.#kueue.retryInadmissible();
    };
    const podMoved = (pod: number) => {
      if (!isPlacedByKueue(pods.shape[pod].admitted.template.metadata)) this.#touch(pods.node(pod));
    };
    this.#cluster.watch({
      nodeAdded: nodeChanged,
      nodeUpdated: nodeChanged,
      nodeRemoved: nodeChanged,
      podPlaced: podMoved,
      podReleased: podMoved,
      workloadAdmitted: () => this.#retryInvalid(),
    });
  }

  #touch(node: number): boolean {
    let isOurs = false;
    for (const topology of this.#topologies.values()) if (topology.touch(node)) isOurs = true;
    if (!isOurs) return false;
    this.#kueue.scheduler.roomChanged();
    this.#retryInvalid();
    return true;
  }
}

function partOf(index: number, need: Need, shares: Share[], isInvalid: boolean): PodSetPlacement {
  return { index, need, allotments: allotmentsOf(need, shares), isInvalid };
}

function isNegative({ units }: Share): boolean {
  return units < 0;
}

function setAside(podSets: readonly PodSetPlacement[], sign: number): void {
  for (const { need, allotments } of podSets)
    for (const { leaf, pods } of allotments) need.topology.setAside(leaf, need.requests, sign * pods);
}
