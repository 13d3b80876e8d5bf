import type { PodChange } from '../../cluster/pod-owner.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { LeaderWorkerSet } from '../../model/distributed.ts';
import { numberOf } from '../../model/draws.ts';
import { type LabelSelector, type Labels, labelOf } from '../../model/meta.ts';
import { revisionOf } from '../apps/revision.ts';
import { boundsOf } from '../apps/rolling-update.ts';
import { ServiceController } from '../apps/service-controller.ts';
import { hashOf } from '../names.ts';
import type { Place } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';

const PREFIX = 'leaderworkerset.sigs.k8s.io';

interface Group {
  /** By worker index. The leader's is 0. */
  pods: Map<number, number>;
  revision: string;
  /** All its pods must go before it starts again. */
  isBroken: boolean;
}

/** Each replica is a leader and its workers, which work, are ready, and are replaced and rolled out together. */
export class LeaderWorkerSetReconciler extends ServiceController<LeaderWorkerSet> {
  readonly #size = numberOf(this.object.manifest.spec.leaderWorkerTemplate.size ?? 1, this.object.draws);
  readonly #groups = new Map<number, Group>();
  readonly #changed = new Set(Array.from({ length: this.#replicas }).keys());
  readonly #ready = new Set<number>();
  readonly #lacking = new Set<number>();
  /** The groups of an older revision, highest last. */
  #outdated: number[] = [];
  #revision = revisionOf(this.object.manifest.spec.leaderWorkerTemplate, this.object.draws);
  #templates = this.#compile();
  protected readonly minReadySeconds = 0;

  get #replicas(): number {
    return numberOf(this.object.manifest.spec.replicas ?? 1, this.object.draws);
  }

  get selector(): LabelSelector {
    return { matchLabels: { [`${PREFIX}/name`]: this.object.name } };
  }

  #compile(): PodTemplate[] {
    const { metadata, spec } = this.object.manifest;
    const { leaderTemplate, workerTemplate } = spec.leaderWorkerTemplate;
    const templates = leaderTemplate ? [leaderTemplate, workerTemplate] : [workerTemplate];
    return templates.map((template) => this.cluster.templates.compile(template, this.object.namespace, metadata));
  }

  #position(pod: number): [group: number, worker: number] {
    const index = this.cluster.pods.index(pod);
    return [Math.floor(index / this.#size), index % this.#size];
  }

  override podName(pod: number): string {
    const [group, worker] = this.#position(pod);
    return `${this.object.name}-${group}${worker === 0 ? '' : `-${worker}`}`;
  }

  podLabels(pod: number): Labels {
    const [group, worker] = this.#position(pod);
    const { name, namespace } = this.object;
    return {
      [`${PREFIX}/name`]: name,
      [`${PREFIX}/group-index`]: String(group),
      [`${PREFIX}/group-key`]: hashOf(`${namespace}/${name}-${group}`),
      [`${PREFIX}/worker-index`]: String(worker),
    };
  }

  podLabel(pod: number, key: string): string | undefined {
    return key.startsWith(PREFIX) ? labelOf(this.podLabels(pod), key) : undefined;
  }

  override placeOf(_name: string, labels: Labels): Place | undefined {
    const [group, worker] = ['group-index', 'worker-index'].map((key) => Number(labelOf(labels, `${PREFIX}/${key}`)));
    if (!(group >= 0 && worker < this.#size)) return undefined;
    return { index: group * this.#size + worker, podSet: Math.min(worker, this.#templates.length - 1) };
  }

  override updated(previous: LeaderWorkerSet): void {
    const revision = revisionOf(this.object.manifest.spec.leaderWorkerTemplate, this.object.draws);
    if (revision !== this.#revision) this.#templates = this.#compile();
    this.#revision = revision;
    for (const at of [...this.#groups.keys(), ...Array.from({ length: this.#replicas }).keys()]) this.#changed.add(at);
    this.#outdated = [...this.#groups]
      .flatMap(([at, group]) => (group.revision === revision ? [] : at))
      .sort((a, b) => a - b);
    super.updated(previous);
  }

  protected track(pod: number, change: PodChange | 'joined'): void {
    const [at, worker] = this.#position(pod);
    const group = this.#groups.get(at) ?? { pods: new Map(), revision: this.#revision, isBroken: false };
    const { restartPolicy = 'RecreateGroupOnPodRestart' } = this.object.manifest.spec.leaderWorkerTemplate;
    if (change === 'removed') group.pods.delete(worker);
    else group.pods.set(worker, pod);
    if (!this.loop.links.has(pod, Mark.Active) && (worker === 0 || restartPolicy === 'RecreateGroupOnPodRestart'))
      group.isBroken = true;
    if (group.pods.size > 0) this.#groups.set(at, group);
    else this.#groups.delete(at);
    this.#changed.add(at);
  }

  protected managePods(): void {
    for (const at of [...this.#changed]) this.#tidy(at);
    for (const at of this.#lacking) {
      if (!this.#fill(at)) break;
      this.#lacking.delete(at);
    }
    if (this.#outdated.length > 0) this.#roll();
    this.cluster.emit.serviceChanged(this.object, this.#ready.size, this.#replicas);
  }

  /** Deletes the pods that the group is to lose, and notes whether it is ready and so can work. */
  #tidy(at: number): void {
    const { links } = this.loop;
    const group = this.#groups.get(at);
    const pods = [...(group?.pods.values() ?? [])];
    const isUnwanted = at >= this.#replicas || group?.isBroken;
    this.#changed.delete(at);
    for (const pod of pods) {
      if (isUnwanted && links.has(pod, Mark.Active)) this.dismiss(pod);
      else this.clearIfStopped(pod);
    }
    const ready = pods.filter((pod) => links.has(pod, Mark.Ready));
    const isWhole = ready.length === this.#size;
    if (!isWhole || !this.#ready.has(at))
      for (const pod of ready)
        if (links.has(pod, Mark.Active)) this.cluster.lifecycle.kubelet.progress.reset(pod, isWhole);
    if (isWhole) this.#ready.add(at);
    else this.#ready.delete(at);
    if (!isUnwanted && pods.length < this.#size) this.#lacking.add(at);
    else this.#lacking.delete(at);
  }

  /** Returns false if a pod could not be created. */
  #fill(at: number): boolean {
    const waitsForLeader = this.object.manifest.spec.startupPolicy === 'LeaderReady';
    for (let worker = 0; worker < this.#size; worker++) {
      const group = this.#groups.get(at);
      const leader = group?.pods.get(0);
      if (worker > 0 && (leader === undefined || (waitsForLeader && !this.loop.links.has(leader, Mark.Ready)))) break;
      const podSet = Math.min(worker, this.#templates.length - 1);
      if (!group?.pods.has(worker) && !this.createPod(this.#templates[podSet], at * this.#size + worker, podSet))
        return false;
    }
    return true;
  }

  #roll(): void {
    const { maxUnavailable = 1, partition = 0 } =
      this.object.manifest.spec.rolloutStrategy?.rollingUpdateConfiguration ?? {};
    const { unavailable } = boundsOf({ maxSurge: 0, maxUnavailable }, this.#replicas, Math.floor);
    for (let at = this.#outdated.at(-1); at !== undefined && at >= partition; at = this.#outdated.at(-1)) {
      const group = this.#groups.get(at);
      if (group && group.revision !== this.#revision) {
        if (this.#ready.has(at) && this.#replicas - this.#ready.size >= unavailable) return;
        for (const pod of [...group.pods.values()]) this.retire(pod);
        this.#ready.delete(at);
      }
      this.#outdated.pop();
    }
  }

  status(): object {
    const updatedReplicas = [...this.#groups.values()].filter(({ revision }) => revision === this.#revision).length;
    return { replicas: this.#groups.size, readyReplicas: this.#ready.size, updatedReplicas };
  }
}
