import { nameOf } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Note, Observer } from '../../sim/cluster/events.ts';
import { PodFlag, PodPhase } from '../../sim/cluster/pod-table.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import { HOUR } from '../../sim/model/duration.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { objectKey } from '../../sim/model/object-key.ts';

export type Subject = Pick<Note, 'kind' | 'namespace' | 'name'>;

/** A note, and how often and when it was made. */
export interface LoggedEvent extends Note {
  count: number;
  first: number;
  last: number;
}

/** The API server keeps events for an hour. Rejections, which leave no other trace, stay. */
const TIME_TO_LIVE = HOUR;
const REJECTED = 'Rejected';
/** Of the others, a very busy hour keeps only its last. */
const MOST_EVENTS = 100_000;

/** Kubernetes Events. */
export class EventLog {
  readonly #cluster: Cluster;
  readonly #rejections: { note: Note; time: number }[] = [];
  /** A ring, of which `#count` is the next place. */
  readonly #others: { note: Note; time: number }[] = [];
  #count = 0;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  add(note: Note): void {
    const entry = { note, time: this.#cluster.engine.now };
    if (note.reason === REJECTED) this.#rejections.push(entry);
    else this.#others[this.#count++ % MOST_EVENTS] = entry;
  }

  /** In the order in which they were last seen, with the repeats of each counted. */
  list(): LoggedEvent[] {
    const oldest = this.#count % MOST_EVENTS;
    const others = [...this.#others.slice(oldest), ...this.#others.slice(0, oldest)];
    const recent = others.filter(({ time }) => time >= this.#cluster.engine.now - TIME_TO_LIVE);
    const events = new Map<string, LoggedEvent>();
    for (const { note, time } of [...recent, ...this.#rejections]) {
      const key = `${objectKey(note.kind, note)} ${note.reason} ${note.message}`;
      const event = events.get(key) ?? { ...note, count: 0, first: time, last: time };
      event.count++;
      event.last = time;
      events.set(key, event);
    }
    return [...events.values()].sort((a, b) => a.last - b.last);
  }
}

/** Notes what the API server refuses of users' submissions. */
export function rejectionObserver(note: (note: Note) => void): Observer {
  return {
    submissionRejected({ template, index, name = nameOf(template, index) }, refusal) {
      const { kind, metadata } = template.manifest;
      note({
        kind,
        namespace: metadata.namespace ?? '',
        name,
        type: 'Warning',
        reason: REJECTED,
        message: refusal.message(name),
      });
    },
  };
}

/** Notes the steps in the lives of the pods that `isWanted`, and their controllers' part in them. */
export function podObserver(
  cluster: Cluster,
  isWanted: (pod: number) => boolean,
  note: (note: Note, pod: number) => void,
): Observer {
  const { pods, nodes } = cluster;
  const notePod = (pod: number, type: Note['type'], reason: string, message: () => string) => {
    if (isWanted(pod))
      note(
        { kind: 'Pod', namespace: pods.namespace(pod), name: pods.name(pod), type, reason, message: message() },
        pod,
      );
  };
  return {
    podCreated(pod) {
      const { object } = pods.owner[pod];
      if (!object || !isWanted(pod)) return;
      const { kind, namespace, name } = object;
      note(
        {
          kind,
          namespace,
          name,
          type: 'Normal',
          reason: 'SuccessfulCreate',
          message: `Created pod: ${pods.name(pod)}`,
        },
        pod,
      );
    },
    podBound(pod) {
      if (pods.shape[pod].admitted.spec.nodeName) return;
      notePod(
        pod,
        'Normal',
        'Scheduled',
        () => `Successfully assigned ${pods.namespace(pod)}/${pods.name(pod)} to ${nodes.name[pods.node(pod)]}`,
      );
    },
    podStarted: (pod) => notePod(pod, 'Normal', 'Started', () => 'Started its containers'),
    podEvicted: (pod, reason) => notePod(pod, 'Warning', 'Evicted', () => `Evicted: ${reason}`),
    podTerminating: (pod) => notePod(pod, 'Normal', 'Killing', () => 'Stopping its containers'),
    podStopped(pod) {
      if (pods.has(pod, PodFlag.Deleted)) notePod(pod, 'Normal', 'Deleted', () => 'Deleted and stopped');
      else if (pods.phase[pod] === PodPhase.Succeeded) notePod(pod, 'Normal', 'Completed', () => 'Exited with code 0');
      else
        notePod(pod, 'Warning', 'Failed', () => pods.details(pod).message ?? `Exited with code ${pods.exitCode(pod)}`);
    },
  };
}

/** Notes the pods that the API server refuses their controllers. */
export function refusalObserver(note: (note: Note) => void): Observer {
  return {
    podRefused({ object }, refusal) {
      if (!object) return;
      const { kind, namespace, name } = object;
      note({
        kind,
        namespace,
        name,
        type: 'Warning',
        reason: 'FailedCreate',
        message: `Error creating: ${refusal.message(`${name}-`)}`,
      });
    },
  };
}

export function eventObject(cluster: Cluster, event: LoggedEvent, position: number): Manifest {
  const { kind, namespace, name, type, reason, message, count } = event;
  const [firstTimestamp, lastTimestamp] = [timestampOf(cluster, event.first), timestampOf(cluster, event.last)];
  const metadata = {
    name: `${name}.${position.toString(16)}`,
    namespace: namespace || 'default',
    creationTimestamp: firstTimestamp,
  };
  const involvedObject = { kind, name, namespace: namespace || undefined };
  const fields = { involvedObject, type, reason, message, count, firstTimestamp, lastTimestamp };
  return { apiVersion: 'v1', kind: 'Event', metadata, ...fields };
}
