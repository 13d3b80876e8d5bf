import type { PodChange } from '../../cluster/pod-owner.ts';
import type { PodTemplate } from '../../cluster/pod-template.ts';
import { Cause } from '../../cluster/wait-clock.ts';
import type { StatefulSet } from '../../model/apps.ts';
import { numberOf } from '../../model/draws.ts';
import { SECOND } from '../../model/duration.ts';
import type { Labels } from '../../model/meta.ts';
import type { PodTemplateSpec } from '../../model/pod.ts';
import { Indexes } from '../job/indexes.ts';
import type { Place } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';
import { RevisedController } from './revised-controller.ts';
import { claimsOf, createClaims, deleteClaims } from './stateful-claims.ts';

const POD_NAME = 'statefulset.kubernetes.io/pod-name';
const POD_INDEX = 'apps.kubernetes.io/pod-index';

export class StatefulSetReconciler extends RevisedController<StatefulSet> {
  /** By ordinal. A pod keeps its place until it is gone. */
  readonly #pods = new Map<number, number>();
  readonly #outdated = new Set<number>();
  /** The ordinals of the pods that it has too many, highest last. */
  #condemned: number[] = [];
  /** The revision that its pods had before this rollout. */
  #settled = this.revision;
  /** Counted from its first ordinal. A replica is vacant until a sync has found that it needs nothing. */
  #slots = new Indexes();
  /** All replicas from here up are updated and available. */
  #rolledFrom = Infinity;
  #shortSince: number | undefined = undefined;
  readonly #withClaims = new Map<string, PodTemplate>();

  get #start(): number {
    return this.object.manifest.spec.ordinals?.start ?? 0;
  }

  get #end(): number {
    return this.#start + numberOf(this.object.manifest.spec.replicas ?? 1, this.object.draws);
  }

  get #isOrdered(): boolean {
    return this.object.manifest.spec.podManagementPolicy !== 'Parallel';
  }

  /** Replicas below this ordinal stay at the settled revision. */
  get #partition(): number {
    return this.#start + (this.object.manifest.spec.updateStrategy?.rollingUpdate?.partition ?? 0);
  }

  override podName(pod: number): string {
    return `${this.object.name}-${this.cluster.pods.index(pod)}`;
  }

  podLabel(pod: number, key: string): string | undefined {
    if (key === POD_NAME) return this.podName(pod);
    return key === POD_INDEX ? String(this.cluster.pods.index(pod)) : undefined;
  }

  podLabels(pod: number): Labels {
    return { [POD_NAME]: this.podName(pod), [POD_INDEX]: String(this.cluster.pods.index(pod)) };
  }

  override placeOf(name: string): Place | undefined {
    const [, prefix, ordinal] = /^(.*)-(\d{1,9})$/.exec(name) ?? [];
    return prefix === this.object.name && !this.#pods.has(Number(ordinal))
      ? { index: Number(ordinal), podSet: 0 }
      : undefined;
  }

  protected completed(template: PodTemplateSpec): PodTemplateSpec {
    return template;
  }

  protected revise(): void {
    this.#outdated.clear();
    for (const pod of this.#pods.values()) if (!this.isUpdated(pod)) this.#outdated.add(pod);
    this.#condemned = [...this.#pods.keys()].filter((ordinal) => this.#isCondemned(ordinal)).sort((a, b) => a - b);
    this.#slots = new Indexes();
    this.#rolledFrom = Infinity;
  }

  #isCondemned(ordinal: number): boolean {
    return ordinal < this.#start || ordinal >= this.#end;
  }

  #givesUpClaims(ordinal: number): boolean {
    const { whenDeleted, whenScaled } = this.object.manifest.spec.persistentVolumeClaimRetentionPolicy ?? {};
    if (this.propagation) return whenDeleted === 'Delete' && this.propagation !== 'orphan';
    return whenScaled === 'Delete' && this.#isCondemned(ordinal);
  }

  protected track(pod: number, change: PodChange | 'joined'): void {
    const ordinal = this.cluster.pods.index(pod);
    if (change === 'joined') {
      this.#pods.set(ordinal, pod);
      if (!this.isUpdated(pod)) this.#outdated.add(pod);
      if (this.#isCondemned(ordinal)) this.revise();
    } else if (change === 'removed') {
      this.#pods.delete(ordinal);
      this.#outdated.delete(pod);
      if (this.#givesUpClaims(ordinal)) deleteClaims(this.cluster, this.object, ordinal);
    }
    if (!this.#isCondemned(ordinal)) this.#slots.vacate(ordinal - this.#start);
    this.#rolledFrom = Math.max(this.#rolledFrom, ordinal + 1);
  }

  protected managePods(): void {
    const replicas = this.#end - this.#start;
    const isRolling = this.object.manifest.spec.updateStrategy?.type !== 'OnDelete';
    if (this.#createReplicas() && this.#removeCondemned() && isRolling && this.#outdated.size > 0) this.#roll();
    if (isRolling && this.#outdated.size === 0 && this.readyPods === replicas) this.#settled = this.revision;
    this.cluster.emit.serviceChanged(this.object, this.readyPods, replicas);
    if (this.minReadySeconds === 0 || this.availablePods === replicas) this.#shortSince = undefined;
    else this.#shortSince ??= this.cluster.engine.now;
  }

  /** While it is short of available pods it looks every `minReadySeconds`, and reads their times in whole seconds. */
  protected override noticedAt(time: number): number {
    const since = this.#shortSince;
    if (since === undefined) return time;
    const period = this.minReadySeconds * SECOND;
    return Math.max(time, since + Math.ceil((time - (time % SECOND) - since) / period) * period);
  }

  #isAvailable(ordinal: number): boolean {
    const pod = this.#pods.get(ordinal);
    return pod !== undefined && this.loop.links.has(pod, Mark.Available);
  }

  /** Tells whether it may go on. In order, each pod waits until all before it are available. */
  #createReplicas(): boolean {
    const start = this.#start;
    const replicas = this.#end - start;
    for (let at = this.#slots.next(replicas); at !== undefined; at = this.#slots.next(replicas)) {
      const pod = this.#pods.get(start + at);
      if (pod !== undefined) this.clearIfStopped(pod);
      if (!this.#pods.has(start + at) && !this.#create(start + at)) return false;
      if (this.#isOrdered && !this.#isAvailable(start + at)) return false;
      this.#slots.occupy(at);
    }
    return true;
  }

  /** Tells whether the replica now has a pod. One that a kubelet rejects at once leads to another sync. */
  #create(ordinal: number): boolean {
    const refusal = createClaims(this.cluster, this.object, ordinal);
    if (refusal) {
      const { namespace, name } = this.object;
      this.cluster.warn(`StatefulSet ${namespace}/${name} was held back by a volume claim: ${refusal}`);
      if (this.cluster.takesNotes) this.note('FailedCreate', refusal, 'Warning');
      this.obstacle = Cause.Refused;
      this.retryLater();
      return false;
    }
    const before = this.activePods;
    return this.createPod(this.#templateFor(ordinal), ordinal) && this.activePods > before;
  }

  /** Where the input has PersistentVolumes, a claim may tie the pod to one's nodes. */
  #templateFor(ordinal: number): PodTemplate {
    const { template } = ordinal < this.#partition ? this.#settled : this.revision;
    if (this.cluster.objects.of('PersistentVolume').size === 0) return template;
    const volumes = claimsOf(this.object, ordinal).map(({ volume, claim }) => ({
      name: volume,
      persistentVolumeClaim: { claimName: claim.metadata.name },
    }));
    if (volumes.length === 0) return template;
    const key = `${template.id}/${ordinal}`;
    const others = (template.spec.volumes ?? []).filter((volume) => volumes.every(({ name }) => name !== volume.name));
    const derived =
      this.#withClaims.get(key) ??
      this.cluster.templates.derive(template, { spec: { ...template.spec, volumes: [...volumes, ...others] } });
    this.#withClaims.set(key, derived);
    return derived;
  }

  /** Tells whether it may go on. In order, one pod goes at a time, and only while the others are available. */
  #removeCondemned(): boolean {
    const { links } = this.loop;
    for (let ordinal = this.#condemned.at(-1); ordinal !== undefined; ordinal = this.#condemned.at(-1)) {
      const pod = this.#pods.get(ordinal);
      if (pod !== undefined && links.has(pod, Mark.Active)) {
        const isLowerUnavailable = (other: number) =>
          other < ordinal && this.#pods.has(other) && !this.#isAvailable(other);
        if (this.#isOrdered && !this.#isAvailable(ordinal) && this.#condemned.some(isLowerUnavailable)) return false;
        this.retire(pod);
      } else if (pod !== undefined) this.clearIfStopped(pod);
      if (this.#isOrdered && this.#pods.has(ordinal)) return false;
      this.#condemned.pop();
    }
    return true;
  }

  /** From the highest ordinal down, one pod at a time under either policy. */
  #roll(): void {
    for (let ordinal = Math.min(this.#end, this.#rolledFrom) - 1; ordinal >= this.#partition; ordinal--) {
      const pod = this.#pods.get(ordinal);
      if (pod !== undefined && this.#outdated.has(pod) && this.loop.links.has(pod, Mark.Active)) this.retire(pod);
      if (!this.#isAvailable(ordinal)) return;
      this.#rolledFrom = ordinal;
    }
  }

  status(): object {
    const updated = this.pods(Mark.Active).filter((pod) => !this.#outdated.has(pod)).length;
    return {
      replicas: this.#pods.size,
      readyReplicas: this.readyPods || undefined,
      availableReplicas: this.availablePods,
      updatedReplicas: updated || undefined,
      currentReplicas: (this.#settled === this.revision ? updated : this.activePods - updated) || undefined,
      currentRevision: this.#settled.hash,
      updateRevision: this.revision.hash,
    };
  }
}
