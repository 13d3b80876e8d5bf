import type { Refusal } from '../../cluster/api-admission.ts';
import type { CopyWatcher } from '../integrations/queued-job.ts';
import type { Workload } from '../workload.ts';
import type { Worker } from './multikueue.ts';

/** What stands in a worker cluster's queue for a manager's workload. */
export interface Copy {
  readonly workload: Workload | undefined;
  /** It has won, and runs from now on whenever its worker admits it. */
  takeOver(): void;
  /** Passes on what has ended. Tells whether that was all of it. */
  conclude(): boolean;
  /** Keeps it and the original in step, while it is admitted and can be reached. */
  sync(): void;
  /** The original no longer follows it. `withdraw` comes later in the same instant. */
  detach(): void;
  withdraw(): void;
  /** The status of the job, as the manager shows it. */
  status?(): object | undefined;
}

export type MakeCopy = (worker: Worker, watcher: CopyWatcher) => Copy | Refusal | undefined;
