import { invalid } from '../admission/checks.ts';
import type { Engine } from '../engine/engine.ts';
import type { Workload } from '../kueue/workload.ts';
import type { WorkTemplate } from '../model/draws.ts';
import type { Manifest } from '../model/meta.ts';
import { isNode, type Node, type NodePool } from '../model/node.ts';
import { isPod, type Pod } from '../model/pod.ts';
import { type ClusterSpec, NO_INDEX, type Scenario, type Submission } from '../model/scenario.ts';
import { type ApiAdmission, type PodWebhook, Refusal, type Webhook } from './api-admission.ts';
import { ApiObject, nameOf } from './api-object.ts';
import { BarePods } from './bare-pods.ts';
import { type Events, type Note, type Observer, subscribe } from './events.ts';
import type { JobLedger } from './job-ledger.ts';
import type { JobRecord } from './job-record.ts';
import { NO_NODE, NO_POD, NodeTable } from './node-table.ts';
import { ObjectStore, type Propagation } from './object-store.ts';
import { PodLifecycle } from './pod-lifecycle.ts';
import { PodPhase, PodTable } from './pod-table.ts';
import { PodTemplates } from './pod-template.ts';
import type { ResourceIndex } from './resources.ts';

/** The order in which components act once an instant's events have fired. */
export enum Phase {
  Nodes = 0,
  Controllers = 1,
  KueueControllers = 2,
  KueueScheduler = 3,
  Scheduler = 4,
  Last = 5,
}

/** What all the clusters of a run share. */
export interface World {
  readonly scenario: Scenario;
  readonly engine: Engine;
  readonly resources: ResourceIndex;
  readonly jobs: JobLedger;
  /** Whether components may use their caches and indexes. The run is the same either way. */
  readonly usesCaches: boolean;
}

const MOST_WARNINGS = 1000;

/** One cluster's state, and the API through which components and users change it. */
export class Cluster {
  readonly world: World;
  readonly spec: ClusterSpec;
  readonly engine: Engine;
  readonly resources: ResourceIndex;
  readonly jobs: JobLedger;
  readonly emit: Events;
  readonly nodes: NodeTable;
  readonly pods = new PodTable();
  readonly objects = new ObjectStore();
  readonly templates = new PodTemplates();
  readonly webhooks: Webhook[] = [];
  podWebhook: PodWebhook | undefined = undefined;
  /** The kinds of object that count as a job. Whoever runs such an object ends its `job`. */
  readonly jobKinds = new Set<string>();
  readonly admission: ApiAdmission;
  /** Creates, binds and deletes pods. */
  readonly lifecycle: PodLifecycle;
  /** Set by whoever can still see finished pods and Jobs: a report, a step, a quota on counts. It changes no result. */
  keepsFinished = false;
  /** Whether anybody watches `noted`. Check it before making a note's text. */
  takesNotes = false;
  /** A note of why a pod fits no node looks at every node, so whoever takes notes can narrow those. */
  wantsWhyPending: (pod: number) => boolean = () => true;
  /** Likewise. Kueue asks just before it makes a workload's notes. */
  wantsNotesOf: (workload: Workload) => boolean = () => true;
  readonly #barePods = new Map<WorkTemplate, BarePods>();
  readonly #namedPods = new Map<string, [pod: number, sequence: number]>();
  readonly #warnings = new Set<string>();
  #sequence = 0;

  constructor(world: World, spec: ClusterSpec, emit: Events, admissionOf: (cluster: Cluster) => ApiAdmission) {
    this.world = world;
    this.spec = spec;
    this.engine = world.engine;
    this.resources = world.resources;
    this.jobs = world.jobs;
    this.emit = emit;
    this.nodes = new NodeTable(world.resources);
    this.lifecycle = new PodLifecycle(this);
    this.admission = admissionOf(this);
  }

  watch(observer: Observer): void {
    subscribe(this.emit, observer);
    if (observer.noted) this.takesNotes = true;
    if (observer.jobSubmitted || observer.jobStarted || observer.jobRunningChanged) this.jobs.needsRecords = true;
  }

  nextSequence(): number {
    return this.#sequence++;
  }

  warn(message: string): void {
    if (this.#warnings.has(message) || this.#warnings.size === MOST_WARNINGS) return;
    this.#warnings.add(message);
    this.emit.warned(message);
  }

  note(about: Pick<Note, 'kind' | 'namespace' | 'name'>, type: Note['type'], reason: string, message: string): void {
    this.emit.noted({ kind: about.kind, namespace: about.namespace, name: about.name, type, reason, message });
  }

  notePod(pod: number, type: Note['type'], reason: string, message: string): void {
    this.note({ kind: 'Pod', namespace: this.pods.namespace(pod), name: this.pods.name(pod) }, type, reason, message);
  }

  /** Creates an object of any kind for a user. A refusal is also reported, and counted if the object is a job. */
  submit(submission: Submission): Refusal | undefined {
    const result = this.#create(submission);
    return result instanceof Refusal ? this.#reject(submission, result) : undefined;
  }

  #reject(submission: Submission, refusal: Refusal): Refusal {
    const { kind } = submission.template.manifest;
    this.emit.submissionRejected(submission, refusal);
    if (kind === 'Pod' || this.jobKinds.has(kind)) this.jobs.end(this.jobs.open(submission, this.spec), 'rejected');
    return refusal;
  }

  #create(submission: Submission): ApiObject | number | Refusal {
    const isSeries = submission.index !== NO_INDEX || submission.name !== undefined;
    const barePods = isSeries ? this.#barePods.get(submission.template) : undefined;
    return barePods === undefined ? this.#createOther(submission, isSeries) : barePods.create(submission);
  }

  /** `isSeries`: more may come from its template. */
  #createOther(submission: Submission, isSeries: boolean): ApiObject | number | Refusal {
    const { template } = submission;
    const { manifest } = template;
    if (manifest.invalid) return invalid(manifest.kind, manifest.invalid);
    if (isPod(manifest)) {
      if (!isSeries) return this.#createNamedPod(submission, manifest);
      const barePods = new BarePods(this, template, manifest);
      this.#barePods.set(template, barePods);
      return barePods.create(submission);
    }
    if (!isNode(manifest)) return this.createObject(submission);
    const name = submission.name ?? nameOf(template, submission.index);
    if (this.nodes.find(name) !== NO_NODE) return alreadyExists('Node');
    return (
      this.admission.checkObject(manifest, submission.draws) ??
      this.addNode({ ...manifest, metadata: { ...manifest.metadata, name } })
    );
  }

  #createNamedPod(submission: Submission, manifest: Pod): number | Refusal {
    const { name, namespace } = manifest.metadata;
    if (this.findBarePod(name, namespace) !== NO_POD) return alreadyExists('Pod');
    const pod =
      this.admission.checkObject(manifest, submission.draws) ??
      new BarePods(this, submission.template, manifest).create(submission);
    if (!(pod instanceof Refusal)) this.#namedPods.set(`${namespace}/${name}`, [pod, this.pods.sequence(pod)]);
    return pod;
  }

  /** The pod that a user submitted under this name, or `NO_POD`. */
  findBarePod(name: string, namespace: string | undefined): number {
    const [pod = NO_POD, sequence] = this.#namedPods.get(`${namespace}/${name}`) ?? [];
    return pod !== NO_POD && this.pods.sequence(pod) === sequence && this.pods.phase[pod] !== PodPhase.Free
      ? pod
      : NO_POD;
  }

  /** For a controller, which names itself as `owner`. A copy of another cluster's job shares its `job`. */
  createObject<Type extends Manifest>(
    submission: Submission,
    owner?: ApiObject,
    job?: JobRecord,
  ): ApiObject<Type> | Refusal {
    const { manifest } = submission.template;
    const store = this.objects.of<Type>(manifest.kind);
    // Rows of a history may share a name, and are different jobs all the same.
    const isNamed = submission.index === NO_INDEX;
    if (isNamed && store.get(submission.name ?? manifest.metadata.name, manifest.metadata.namespace))
      return alreadyExists(manifest.kind);
    const refusal = this.#validate(manifest, submission.draws);
    if (refusal) return refusal;
    const object = new ApiObject<Type>(submission, this.nextSequence(), this.engine.now);
    object.owner = owner;
    if (this.jobKinds.has(manifest.kind)) object.job = job ?? this.#openJob(submission, owner);
    store.add(object, isNamed ? undefined : submission.name ? 'recorded' : 'numbered');
    this.emit.objectAdded(object);
    for (const watcher of store.watchers) watcher.added?.(object);
    return object;
  }

  #openJob(submission: Submission, owner: ApiObject | undefined): JobRecord {
    const job = this.jobs.open(submission, this.spec);
    job.isRecurring = owner !== undefined;
    return job;
  }

  #validate(manifest: Manifest, draws: Submission['draws'], previous?: ApiObject): Refusal | undefined {
    let refusal = manifest.invalid ? invalid(manifest.kind, manifest.invalid) : undefined;
    for (const webhook of this.webhooks) refusal ??= webhook.validateObject(manifest, previous);
    return refusal ?? this.admission.checkObject(manifest, draws, previous?.manifest);
  }

  /** A user's change, which may be refused. */
  updateObject<Type extends Manifest>(object: ApiObject<Type>, manifest: Type): Refusal | undefined {
    const refusal = this.#validate(manifest, object.draws, object);
    if (refusal) return refusal;
    object.unscaled = undefined;
    this.writeObject(object, manifest);
    return undefined;
  }

  /** `kubectl scale` writes a subresource, which the webhooks do not see. */
  scaleObject<Type extends Manifest>(object: ApiObject<Type>, manifest: Type): Refusal | undefined {
    const refusal = this.admission.checkObject(manifest, object.draws, object.manifest);
    if (refusal) return refusal;
    object.unscaled ??= object.manifest;
    this.writeObject(object, manifest);
    return undefined;
  }

  /** A controller's change, which is known to be valid. */
  writeObject<Type extends Manifest>(object: ApiObject<Type>, manifest: Type): void {
    const previous = object.manifest;
    object.manifest = manifest;
    this.emit.objectUpdated(object, previous);
    for (const watcher of this.objects.of<Type>(object.kind).watchers) watcher.updated?.(object, previous);
  }

  /** What it owns is left to the controllers. */
  deleteObject(object: ApiObject, propagation: Propagation = 'background'): void {
    if (object.isDeleted) return;
    const store = this.objects.of(object.kind);
    if (propagation === 'foreground' && store.watchers.some((watcher) => watcher.finalize?.(object))) return;
    object.isDeleted = true;
    store.remove(object);
    this.emit.objectDeleted(object, propagation);
    for (const watcher of store.watchers) watcher.deleted?.(object, propagation);
  }

  /** Drops a finished object from memory, unless something could still see it. Tells whether it did. */
  forgetObject(object: ApiObject): boolean {
    if (this.keepsFinished || object.index === NO_INDEX) return false;
    this.objects.of(object.kind).remove(object);
    return true;
  }

  addNode(manifest: Node, pool?: NodePool): number {
    const node = this.nodes.add(manifest, pool, this.engine.now);
    this.emit.nodeAdded(node);
    this.lifecycle.kubelet.nodeJoined(node);
    return node;
  }

  updateNode(node: number, manifest: Node): void {
    const previous = this.nodes.manifest[node];
    this.nodes.set(node, manifest);
    this.emit.nodeUpdated(node, previous);
  }

  removeNode(node: number): void {
    this.nodes.remove(node);
    this.emit.nodeRemoved(node);
    this.reuseIfVacant(node);
  }

  reuseIfVacant(node: number): void {
    if (!this.nodes.exists[node] && this.pods.residents.first(node) === NO_POD) this.nodes.reuse(node);
  }

  /** Fails or recovers a node. */
  setResponding(node: number, isResponding: boolean): void {
    if (!this.nodes.exists[node] || this.nodes.isResponding[node] === Number(isResponding)) return;
    this.nodes.isResponding[node] = Number(isResponding);
    this.emit.nodeResponseChanged(node);
    if (isResponding) this.lifecycle.kubelet.catchUp(node);
  }
}

function alreadyExists(kind: string): Refusal {
  return new Refusal('AlreadyExists', (name) => `${kind} "${name}" already exists`);
}
