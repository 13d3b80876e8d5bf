import { Cause } from '../sim/cluster/wait-clock.ts';

/** What a job waits for, to follow "waiting for". */
const WORDS: Record<keyof typeof Cause, string> = {
  Startup: 'pod start-up',
  RateLimit: 'API rate limits',
  ControllerBackoff: 'backoff after failed pods',
  Held: 'a hold (suspended, gated, or no active queue or scheduler)',
  QueueQuota: 'queue quota',
  BehindStrictHead: 'the head of a StrictFIFO queue',
  RequeueBackoff: 'requeue backoff',
  AdmissionCheck: 'an admission check',
  BlockedAdmission: "another workload's pods (blockAdmission)",
  ResourceQuota: 'a ResourceQuota',
  Refused: 'pods that the API server refuses',
  TaintsOrAffinity: 'a node that taints and affinity allow',
  Topology: 'room in one topology domain',
  Preempting: 'preempted work to stop',
  NodeProvisioning: 'new nodes',
  Fragments: 'room that is free only in fragments',
  NoRoom: 'a node with room',
};

/** Kueue's for workloads, and then Kubernetes' and the autoscaler's for pods. */
export const EVICTION_REASONS = [
  ...[
    'Preempted',
    'PodsReadyTimeout',
    'AdmissionCheck',
    'ClusterQueueStopped',
    'LocalQueueStopped',
    'NodeFailures',
    'Deactivated',
  ],
  ...[
    'PreemptionByScheduler',
    'DeletionByTaintManager',
    'EvictionByEvictionAPI',
    'DeletionByPodGC',
    'ScaleDown',
    'SpotReclaim',
  ],
];

const NO_ROOM = 'noRoom:';
const keyOf = (name: string) => name[0].toLowerCase() + name.slice(1);
const WORDS_BY_KEY = new Map(Object.entries(WORDS).map(([name, words]) => [keyOf(name), words]));

/** The name of a cause in the summary: `queueQuota`, or `noRoom:cpu`. */
export function causeKey(cause: number, resources: readonly string[]): string {
  return cause < Cause.NoRoom ? keyOf(Cause[cause]) : NO_ROOM + resources[cause - Cause.NoRoom];
}

export const CAUSE_KEYS = [...WORDS_BY_KEY.keys()].map((key) => (key === 'noRoom' ? `${NO_ROOM}RESOURCE` : key));

export function isCauseKey(key: string): boolean {
  return key.startsWith(NO_ROOM) || CAUSE_KEYS.includes(key);
}

export function causeInWords(key: string): string {
  if (key === `${NO_ROOM}pods`) return 'a node below its pod limit';
  return WORDS_BY_KEY.get(key) ?? `a node with free ${key.slice(NO_ROOM.length)}`;
}

/** The largest part of a wait, or undefined if there was none. */
export function mainCause(waits: readonly number[]): number | undefined {
  const longest = Math.max(0, ...waits);
  return longest > 0 ? waits.indexOf(longest) : undefined;
}
