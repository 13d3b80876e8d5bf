import type { WorkTemplate } from '../model/draws.ts';
import type { Labels } from '../model/meta.ts';
import type { ApiObject } from './api-object.ts';
import type { Peers } from './peers.ts';

/**
 * - `terminating`: it was deleted, and is shutting down. A pod that is removed at once skips this.
 * - `stopped`: it has ended, once; see its phase, exit code and flags. Take what you need of it now.
 * - `removed`: it has stopped and its row is about to be reused. If it was not deleted, nothing can see it any more.
 */
export type PodChange = 'bound' | 'started' | 'readiness' | 'restarted' | 'terminating' | 'stopped' | 'removed';

/** What a pod belongs to. It gives the pod all that pods of one shape do not share. */
export interface PodOwner {
  /** The pod's controller; none for a bare pod. */
  readonly object: ApiObject | undefined;
  /** What its pods were submitted as, if they are bare and named after it. */
  readonly template?: WorkTemplate;
  /** For the `PeerTable`: those that its next pod may join. */
  openPeers?: Peers | undefined;
  /** Called only when somebody asks; `pods.index` and `pods.sequence` are there to make it from. */
  podName(pod: number): string;
  /** What it adds to the template's labels, such as a Job's name. */
  podLabels?(pod: number): Labels;
  /** Whether those are the same for all its pods. */
  readonly labelsPodsAlike?: boolean;
  /** One of `podLabels`, without making them all. */
  podLabel?(pod: number, key: string): string | undefined;
  /** Note it and request a sync: do not change the cluster from here. */
  podChanged?(pod: number, change: PodChange): void;
  /** Reads what the end of a pod will, to bring it into the processor's cache. The result means nothing. */
  prefetch?(pod: number): number;
}
