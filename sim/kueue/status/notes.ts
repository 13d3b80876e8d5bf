import { SECOND } from '../../model/duration.ts';
import type { Kueue } from '../kueue.ts';
import type { Workload } from '../workload.ts';
import { evictionMessage, evictionReason, whyPending } from './messages.ts';

/** Records Kueue's Events about workloads. */
export function takeNotes(kueue: Kueue): void {
  const { cluster } = kueue;
  const note = ({ namespace, name }: Workload, reason: string, message: string) =>
    cluster.note({ kind: 'Workload', namespace, name }, reason === 'Pending' ? 'Warning' : 'Normal', reason, message);
  const since = (time: number) => `${Math.round((cluster.engine.now - time) / SECOND)}s`;
  /** A strict queue's head is tried at every change, and noted once for each time that it waits. */
  const noted = new WeakSet<Workload>();

  cluster.watch({
    workloadPending(workload) {
      if (!cluster.wantsNotesOf(workload)) return;
      if (!noted.has(workload)) note(workload, 'Pending', whyPending(workload, kueue).message);
      noted.add(workload);
    },
    workloadQuotaReserved(workload) {
      if (!cluster.wantsNotesOf(workload)) return;
      const { assignment, waitingSince } = workload;
      noted.delete(workload);
      note(
        workload,
        'QuotaReserved',
        `Quota reserved in ClusterQueue ${assignment?.queue.name}, wait time since queued was ${since(waitingSince)}`,
      );
    },
    workloadAdmitted(workload) {
      if (!cluster.wantsNotesOf(workload)) return;
      const { assignment, reservedAt } = workload;
      note(
        workload,
        'Admitted',
        `Admitted by ClusterQueue ${assignment?.queue.name}, wait time since reservation was ${since(reservedAt)}`,
      );
    },
    workloadEvicted(workload, eviction) {
      if (!cluster.wantsNotesOf(workload)) return;
      const message = evictionMessage(workload, eviction);
      note(workload, `EvictedDueTo${evictionReason(eviction)}`, message);
      const { preemption } = eviction;
      if (preemption)
        note(
          workload,
          'Preempted',
          `Preempted by ${preemption.by.namespace}/${preemption.by.name} (${preemption.reason})`,
        );
    },
  });
}
