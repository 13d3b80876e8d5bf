import { HOUR, MILLISECOND } from '../model/duration.ts';
import type { Manifest } from '../model/meta.ts';
import { isPod, type Pod } from '../model/pod.ts';
import type { Dump } from './dump.ts';

/** A pod that became ready later than this has more likely recovered from something than started. */
const LONGEST_STARTUP = HOUR;

/** Microseconds since 1970, or NaN. */
export function timeOf(timestamp: string | undefined): number {
  return Date.parse(timestamp ?? '') * MILLISECOND;
}

/** Since when a pod's condition has been true; NaN if it is not. */
export function trueSince({ status }: Pod, type: string): number {
  const condition = status?.conditions?.find((one) => one.type === type && one.status === 'True');
  return timeOf(condition?.lastTransitionTime);
}

export function boundSince(pod: Pod): number {
  return trueSince(pod, 'PodScheduled') || timeOf(pod.status?.startTime);
}

/**
 * For each owner, the median time from binding to ready of the pods below it. One with no ready pod yet, such as the
 * new ReplicaSet of a rollout, has that of its own owner.
 */
export function recordedStartups(dump: Dump, pods: readonly Pod[]): Map<Manifest, number> {
  const samples = new Map<Manifest, number[]>();
  for (const pod of pods) {
    const startup = trueSince(pod, 'Ready') - boundSince(pod);
    if (!(startup >= 0 && startup <= LONGEST_STARTUP)) continue;
    for (const owner of dump.ancestors(pod)) {
      if (!samples.has(owner)) samples.set(owner, []);
      samples.get(owner)?.push(startup);
    }
  }
  const startups = new Map<Manifest, number>();
  for (const [owner, times] of samples) startups.set(owner, times.sort((a, b) => a - b)[(times.length - 1) >> 1]);
  for (const manifest of dump.templates.keys()) {
    if (isPod(manifest) || startups.has(manifest)) continue;
    const inherited = dump.ancestors(manifest).flatMap((owner) => startups.get(owner) ?? []);
    if (inherited.length > 0) startups.set(manifest, inherited[0]);
  }
  return startups;
}
