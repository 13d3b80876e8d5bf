import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Note, Observer } from '../../sim/cluster/events.ts';
import type { Workload } from '../../sim/kueue/workload.ts';
import type { Node } from '../../sim/model/node.ts';
import { objectKey } from '../../sim/model/object-key.ts';
import type { Target } from '../../sim/model/steps.ts';
import { podObserver, refusalObserver, rejectionObserver, type Subject } from '../objects/event-log.ts';
import { labelPairs } from '../objects/fields.ts';
import { History } from './history.ts';
import { formatTaint } from './node-layout.ts';

const NEVER_WORK = new Set(['Node', 'ClusterQueue', 'LocalQueue', 'ResourceQuota', 'LimitRange']);

export const keyOf = (subject: Subject) => objectKey(subject.kind, subject);

/** Keeps the history of the objects that the targets can mean, and of no others. */
export class Histories {
  readonly #cluster: Cluster;
  readonly #targets: readonly Target[];
  readonly #kinds: ReadonlySet<string>;
  readonly #histories = new Map<string, History>();
  /** By row: the sequence of the pod that was last asked about, and the answer. Making its name each time is slow. */
  readonly #judgedPods: number[] = [];
  readonly #isPodWanted: boolean[] = [];
  /** What the workload that Kueue is making notes of concerns. */
  #workloadSubjects: Subject[] = [];

  constructor(cluster: Cluster, targets: readonly Target[]) {
    this.#cluster = cluster;
    this.#targets = targets;
    this.#kinds = new Set(targets.map(({ kind }) => kind));
    const notedOfPod = (note: Note, pod: number) => {
      for (const subject of this.#concernedBy(pod)) this.add(subject, note);
    };
    const noted = (note: Note) => this.#noted(note);
    cluster.watch({ noted, ...rejectionObserver(noted), ...refusalObserver(noted), ...this.#objectObserver() });
    cluster.watch(podObserver(cluster, (pod) => this.#concernedBy(pod).length > 0, notedOfPod));
    cluster.wantsNotesOf = (workload) => {
      this.#workloadSubjects = this.#concernedByWorkload(workload);
      return this.#workloadSubjects.length > 0;
    };
    cluster.wantsWhyPending = (pod) => this.#concernedBy(pod).length > 0;
    if (this.#kinds.has('Node')) cluster.watch(this.#nodeObserver());
  }

  wants({ kind, namespace, name }: Subject): boolean {
    return this.#targets.some(
      (target) =>
        target.kind === kind && (target.namespace ?? namespace) === namespace && (target.name ?? name) === name,
    );
  }

  wantsPod(pod: number): boolean {
    if (!this.#kinds.has('Pod')) return false;
    const sequence = this.#cluster.pods.sequence(pod);
    if (this.#judgedPods[pod] !== sequence) this.#isPodWanted[pod] = this.wants(this.podSubject(pod));
    this.#judgedPods[pod] = sequence;
    return this.#isPodWanted[pod];
  }

  podSubject(pod: number): Subject {
    const { pods } = this.#cluster;
    return { kind: 'Pod', namespace: pods.namespace(pod), name: pods.name(pod) };
  }

  of(subject: Subject): History {
    const { kind, namespace, name } = subject;
    const history = this.#histories.get(keyOf(subject)) ?? new History({ kind, namespace, name });
    this.#histories.set(keyOf(subject), history);
    return history;
  }

  /** Every object that has a history, whether or not it still exists. */
  subjects(): Subject[] {
    return [...this.#histories.values()].map(({ subject }) => subject);
  }

  add(subject: Subject, note: Note): void {
    if (this.wants(subject)) this.of(subject).add(note, this.#cluster.engine.now);
  }

  /** What is noted of a Workload or a ReplicaSet is also part of the history of what it belongs to. */
  #noted(note: Note): void {
    this.add(note, note);
    if (note.kind === 'Workload')
      for (const subject of this.#workloadSubjects) if (subject.kind !== note.kind) this.add(subject, note);
    const owner =
      note.kind === 'ReplicaSet' && this.#cluster.objects.of(note.kind).get(note.name, note.namespace)?.owner;
    if (owner) this.add(owner, note);
  }

  /** The wanted objects among the workload, its queues and its owners. */
  #concernedByWorkload(workload: Workload): Subject[] {
    const { namespace, localQueue, owner } = workload;
    const subjects: Subject[] = [];
    if (localQueue) subjects.push({ kind: 'LocalQueue', namespace, name: localQueue.name });
    if (localQueue) subjects.push({ kind: 'ClusterQueue', namespace: '', name: localQueue.clusterQueueName });
    // Names are slow to make.
    if (this.#targets.some((target) => !NEVER_WORK.has(target.kind) && (target.namespace ?? namespace) === namespace)) {
      const { name, ownerReferences = [] } = owner.metadata();
      subjects.push({ kind: 'Workload', namespace, name }, ...ownerReferences.map((one) => ({ ...one, namespace })));
    }
    return subjects.filter((subject) => this.wants(subject));
  }

  #tell({ kind, namespace, name }: Subject, reason: string, message: string, type: Note['type'] = 'Normal'): void {
    const note = { kind, namespace, name, type, reason, message };
    this.add(note, note);
  }

  /** The wanted objects among the pod, its node and its controllers. */
  #concernedBy(pod: number): Subject[] {
    const { pods, nodes } = this.#cluster;
    const subjects = this.wantsPod(pod) ? [this.podSubject(pod)] : [];
    if (this.#kinds.has('Node') && pods.boundAt(pod) >= 0) {
      const node = nodeSubject(nodes.name[pods.node(pod)]);
      if (this.wants(node)) subjects.push(node);
    }
    for (let owner = pods.owner[pod].object; owner; owner = owner.owner)
      if (this.#kinds.has(owner.kind) && this.wants(owner)) subjects.push(owner);
    return subjects;
  }

  #objectObserver(): Observer {
    const tell = (object: ApiObject, reason: string) =>
      this.#kinds.has(object.kind) && this.wants(object) && this.#tell(object, reason, `${reason} ${object.kind}`);
    return {
      podCreated: (pod) => {
        const isBare = !this.#cluster.pods.owner[pod].object;
        if (isBare && this.wantsPod(pod)) this.#tell(this.podSubject(pod), 'Created', 'Created Pod');
      },
      objectAdded: (object) => tell(object, 'Created'),
      objectUpdated: (object) => tell(object, 'Updated'),
      objectDeleted: (object) => tell(object, 'Deleted'),
    };
  }

  #nodeObserver(): Observer {
    const { nodes } = this.#cluster;
    const subject = (node: number) => nodeSubject(nodes.name[node]);
    return {
      nodeAdded: (node) => this.#tell(subject(node), 'RegisteredNode', 'Joined the cluster'),
      nodeRemoved: (node) => this.#tell(subject(node), 'RemovingNode', 'Left the cluster'),
      nodeResponseChanged: (node) => {
        if (nodes.isResponding[node]) this.#tell(subject(node), 'Recovered', 'Responds again');
        else this.#tell(subject(node), 'Failed', 'Stopped responding', 'Warning');
      },
      nodeUpdated: (node, previous) => {
        if (!this.wants(subject(node))) return;
        for (const [reason, message] of nodeChanges(previous, nodes.manifest[node]))
          this.#tell(subject(node), reason, message);
      },
    };
  }
}

const nodeSubject = (name: string): Subject => ({ kind: 'Node', namespace: '', name });

export function ownersOf({ owner, manifest, namespace }: ApiObject): Subject[] {
  return owner
    ? [owner]
    : (manifest.metadata.ownerReferences ?? []).map(({ kind, name }) => ({ kind, namespace, name }));
}

function nodeChanges(before: Node, after: Node): [reason: string, message: string][] {
  const changes = (reason: string, listOf: (node: Node) => string[]): [string, string][] => {
    const only = (one: Node, other: Node) => listOf(one).filter((item) => !listOf(other).includes(item));
    return [
      ...only(before, after).map((item): [string, string] => [`${reason}Removed`, item]),
      ...only(after, before).map((item): [string, string] => [`${reason}Added`, item]),
    ];
  };
  const isCordoned = Boolean(after.spec?.unschedulable);
  const cordon: [string, string] = isCordoned ? ['NodeNotSchedulable', 'Cordoned'] : ['NodeSchedulable', 'Uncordoned'];
  return [
    ...changes('Taint', ({ spec }) => spec?.taints?.map(formatTaint) ?? []),
    ...changes('Label', ({ metadata }) => labelPairs(metadata.labels)),
    ...(isCordoned === Boolean(before.spec?.unschedulable) ? [] : [cordon]),
  ];
}
