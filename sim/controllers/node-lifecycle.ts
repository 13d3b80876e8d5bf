import { type Cluster, Phase } from '../cluster/cluster.ts';
import { timestampOf } from '../cluster/timestamps.ts';
import { NOT_READY_KEY, UNREACHABLE_KEY } from '../cluster/tolerations.ts';
import { Alarm } from '../engine/alarm.ts';
import type { Task } from '../engine/engine.ts';
import { WorkQueue } from '../engine/work-queue.ts';
import { HOUR, SECOND } from '../model/duration.ts';
import { labelOf } from '../model/meta.ts';
import { type Node, REGION_LABEL, type Taint, ZONE_LABEL } from '../model/node.ts';
import { Zone } from './node-zones.ts';

const MONITOR_PERIOD = 5 * SECOND;
const GRACE_PERIOD = 50 * SECOND;

/** The NoSchedule taint that goes with each state of a condition. */
const CONDITION_TAINTS = new Map([
  ['Ready=False', NOT_READY_KEY],
  ['Ready=Unknown', UNREACHABLE_KEY],
  ['MemoryPressure=True', 'node.kubernetes.io/memory-pressure'],
  ['DiskPressure=True', 'node.kubernetes.io/disk-pressure'],
  ['PIDPressure=True', 'node.kubernetes.io/pid-pressure'],
  ['NetworkUnavailable=True', 'node.kubernetes.io/network-unavailable'],
]);
const CONDITION_KEYS = new Set(CONDITION_TAINTS.values());
const READY = { status: 'True', reason: 'KubeletReady', message: 'kubelet is posting ready status' };
const SILENT = { status: 'Unknown', reason: 'NodeStatusUnknown', message: 'Kubelet stopped posting node status.' };

/** A node that states no conditions is ready. */
function readyStatus({ status }: Node): string {
  return status?.conditions?.find(({ type }) => type === 'Ready')?.status ?? 'True';
}

export function isNodeReady(node: Node): boolean {
  return readyStatus(node) === 'True';
}

function evicts({ key, effect }: Taint): boolean {
  return effect === 'NoExecute' && (key === UNREACHABLE_KEY || key === NOT_READY_KEY);
}

interface Membership {
  zone: Zone;
  isDown: boolean;
  /** Whether it counts toward its zone's health. */
  isCounted: boolean;
}

/**
 * Notices nodes that stop reporting, and keeps the taints that follow from a node's conditions. The real controller
 * looks at every node every 5 s; this one sets a timer for the look that would find something.
 */
export class NodeLifecycle {
  readonly #cluster: Cluster;
  readonly #zones = new Map<string, Zone>();
  readonly #members: (Membership | undefined)[] = [];
  readonly #down = new Set<number>();
  readonly #longQueued = new Set<number>();
  /** The look that will find a node silent, or take its NoExecute taint off. */
  readonly #timers = new Map<number, Alarm>();
  readonly #changed: WorkQueue<number>;
  readonly #judgeZones: Task;
  #isClusterDown = false;
  /** Zones are counted only once a node may be down, which most runs never see. */
  #hasEnrolled = false;

  constructor(cluster: Cluster) {
    const { engine, nodes } = cluster;
    this.#cluster = cluster;
    this.#changed = new WorkQueue(engine, Phase.Nodes, (node) => this.#sync(node));
    this.#judgeZones = engine.task(Phase.Nodes, () => this.#adjustRates());
    const responses = new WorkQueue<number>(engine, Phase.Nodes, (node) => this.#responseChanged(node));
    cluster.watch({
      nodeAdded: (node) => {
        const { spec, status } = nodes.manifest[node];
        if (!this.#hasEnrolled && !spec?.taints && !status?.conditions) return;
        this.#changed.add(node);
        // A dump's pods are put back on it first.
        if (!isNodeReady(nodes.manifest[node]))
          this.#lookAt(node, engine.now + 1, () => cluster.setResponding(node, false));
      },
      nodeUpdated: (node) => this.#changed.add(node),
      nodeResponseChanged: (node) => responses.add(node),
      nodeRemoved: (node) => {
        responses.delete(node);
        this.#changed.delete(node);
        this.#cancelLook(node);
        this.#enrol(node, undefined);
      },
    });
  }

  #nextLook(): number {
    return Math.ceil(this.#cluster.engine.now / MONITOR_PERIOD) * MONITOR_PERIOD;
  }

  #lookAt(node: number, time: number, act: () => void): void {
    const timer = new Alarm(this.#cluster.engine, () => {
      this.#timers.delete(node);
      act();
    });
    this.#cancelLook(node);
    this.#timers.set(node, timer);
    timer.set(time);
  }

  #cancelLook(node: number): void {
    this.#timers.get(node)?.cancel();
    this.#timers.delete(node);
  }

  #responseChanged(node: number): void {
    const { nodes } = this.#cluster;
    const isReady = isNodeReady(nodes.manifest[node]);
    this.#cancelLook(node);
    if (nodes.isResponding[node] && !isReady) this.#report(node, READY);
    else if (!isReady) this.#markPodsNotReady(node);
    else if (!nodes.isResponding[node])
      this.#lookAt(node, this.#nextLook() + GRACE_PERIOD, () => this.#foundSilent(node));
    this.#changed.add(node);
  }

  #foundSilent(node: number): void {
    this.#report(node, SILENT);
    this.#markPodsNotReady(node);
  }

  #markPodsNotReady(node: number): void {
    const { pods, lifecycle } = this.#cluster;
    for (const pod of pods.on(node)) lifecycle.setReady(pod, false);
  }

  #report(node: number, state: typeof READY): void {
    const cluster = this.#cluster;
    const manifest = cluster.nodes.manifest[node];
    const ready = { type: 'Ready', ...state, lastTransitionTime: timestampOf(cluster, cluster.engine.now) };
    const conditions = [...(manifest.status?.conditions ?? []).filter(({ type }) => type !== 'Ready'), ready];
    cluster.updateNode(node, { ...manifest, status: { ...manifest.status, conditions } });
    if (!cluster.takesNotes) return;
    const { name } = manifest.metadata;
    const reason = state === READY ? 'NodeReady' : 'NodeNotReady';
    cluster.note({ kind: 'Node', namespace: '', name }, 'Normal', reason, `Node ${name} status is now: ${reason}`);
  }

  #sync(node: number): void {
    const { nodes, engine } = this.#cluster;
    const isDown = !isNodeReady(nodes.manifest[node]);
    if (isDown && !this.#hasEnrolled) {
      this.#hasEnrolled = true;
      for (const other of nodes.list()) this.#update(other);
    }
    if (this.#hasEnrolled) this.#update(node);
    this.#taintByCondition(node);
    const isEvicting = nodes.taints[node].some(evicts);
    // The look that finds a node silent only records that. The next one queues it.
    if (isDown && !isEvicting) this.#zoneOf(node).enqueue(node, engine.now + MONITOR_PERIOD);
    if (!isDown && isEvicting && !this.#timers.has(node))
      this.#lookAt(node, this.#nextLook(), () => this.#stopEvicting(node));
  }

  #update(node: number): void {
    const { nodes } = this.#cluster;
    const isDown = !isNodeReady(nodes.manifest[node]);
    const zone = this.#zoneOf(node);
    const isCounted = labelOf(nodes.labels[node], 'node.kubernetes.io/exclude-disruption') === undefined;
    const old = this.#members[node];
    if (old?.zone !== zone || old.isDown !== isDown || old.isCounted !== isCounted)
      this.#enrol(node, { zone, isDown, isCounted });
  }

  #taintByCondition(node: number): void {
    const { spec, status, metadata } = this.#cluster.nodes.manifest[node];
    if (!spec?.taints && !status?.conditions) return;
    const taints = spec?.taints ?? [];
    const wanted = (status?.conditions ?? []).flatMap((one) => CONDITION_TAINTS.get(`${one.type}=${one.status}`) ?? []);
    const isOurs = ({ key, effect }: Taint) => effect === 'NoSchedule' && CONDITION_KEYS.has(key);
    const stale = taints.filter((taint) => isOurs(taint) && !wanted.includes(taint.key));
    const missing = wanted.filter((key) => !taints.some((taint) => isOurs(taint) && taint.key === key));
    if (stale.length + missing.length === 0) return;
    if (stale.length > 0 && !status?.conditions)
      this.#cluster.warn(
        `Node ${metadata.name} is healthy, so Kubernetes removes its ${stale[0].key} taint: use a key of your own, or a fail step.`,
      );
    const added = missing.map((key): Taint => ({ key, effect: 'NoSchedule' }));
    this.#setTaints(node, [...taints.filter((taint) => !stale.includes(taint)), ...added]);
  }

  #startEvicting(node: number, waited: number): void {
    // A long queue is no loop of retries. Each node counts once, so that random failures cannot keep a run going.
    if (waited > HOUR && !this.#longQueued.has(node)) {
      this.#longQueued.add(node);
      this.#cluster.jobs.lastProgressAt = this.#cluster.engine.now;
    }
    const manifest = this.#cluster.nodes.manifest[node];
    const key = readyStatus(manifest) === 'False' ? NOT_READY_KEY : UNREACHABLE_KEY;
    if (!isNodeReady(manifest)) this.#setTaints(node, [...(manifest.spec?.taints ?? []), { key, effect: 'NoExecute' }]);
  }

  #stopEvicting(node: number): void {
    const taints = this.#cluster.nodes.manifest[node].spec?.taints ?? [];
    if (taints.some(evicts))
      this.#setTaints(
        node,
        taints.filter((taint) => !evicts(taint)),
      );
  }

  #setTaints(node: number, taints: readonly Taint[]): void {
    const manifest = this.#cluster.nodes.manifest[node];
    this.#cluster.updateNode(node, { ...manifest, spec: { ...manifest.spec, taints } });
  }

  #zoneOf(node: number): Zone {
    const labels = this.#cluster.nodes.labels[node];
    const key = `${labelOf(labels, REGION_LABEL) ?? ''}/${labelOf(labels, ZONE_LABEL) ?? ''}`;
    const zone =
      this.#zones.get(key) ?? new Zone(this.#cluster.engine, (due, waited) => this.#startEvicting(due, waited));
    this.#zones.set(key, zone);
    return zone;
  }

  #enrol(node: number, membership: Membership | undefined): void {
    const count = (member: Membership | undefined, sign: number) => {
      if (member?.isCounted) member.zone.size += sign;
      if (member?.isCounted && member.isDown) member.zone.down += sign;
    };
    const old = this.#members[node];
    old?.zone.dequeue(node);
    count(old, -1);
    count(membership, 1);
    this.#members[node] = membership;
    if (membership?.isDown) this.#down.add(node);
    if (this.#down.size > 0) this.#judgeZones.request();
    if (!membership?.isDown) this.#down.delete(node);
  }

  /** When no node at all is ready, the controller takes the fault to be its own, and evicts nothing. */
  #adjustRates(): void {
    const wasClusterDown = this.#isClusterDown;
    this.#isClusterDown = this.#down.size > 0 && [...this.#zones.values()].every((zone) => zone.isFullyDown);
    for (const zone of this.#zones.values()) zone.adjustRate(this.#isClusterDown);
    if (this.#isClusterDown && !wasClusterDown) for (const node of this.#down) this.#stopEvicting(node);
  }
}
