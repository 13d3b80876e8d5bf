import { HOUR, MILLISECOND } from '../model/duration.ts';
import { isKind } from '../model/kinds.ts';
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

/** For each owner, the median of the times below it. NaN is no sample. */
function mediansByOwner(dump: Dump, timeOfOne: (manifest: Manifest) => number): Map<Manifest, number> {
  const samples = new Map<Manifest, number[]>();
  for (const manifest of dump.templates.keys()) {
    const time = timeOfOne(manifest);
    if (!(time >= 0)) continue;
    for (const owner of dump.ancestors(manifest)) if (!samples.get(owner)?.push(time)) samples.set(owner, [time]);
  }
  return new Map([...samples].map(([owner, times]) => [owner, times.sort((a, b) => a - b)[(times.length - 1) >> 1]]));
}

/**
 * For each owner, how long its pods took from binding to ready. One with no ready pod yet, such as the new ReplicaSet
 * of a rollout, has the time of its own owner.
 */
export function recordedStartups(dump: Dump): Map<Manifest, number> {
  const startups = mediansByOwner(dump, (manifest) => {
    const startup = isPod(manifest) ? trueSince(manifest, 'Ready') - boundSince(manifest) : Number.NaN;
    return startup <= LONGEST_STARTUP ? startup : Number.NaN;
  });
  for (const manifest of dump.templates.keys()) {
    if (isPod(manifest) || startups.has(manifest)) continue;
    const inherited = dump.ancestors(manifest).flatMap((owner) => startups.get(owner) ?? []);
    if (inherited.length > 0) startups.set(manifest, inherited[0]);
  }
  return startups;
}

/** For each owner of Jobs, how long its completed ones took. */
export function recordedRunTimes(dump: Dump): Map<Manifest, number> {
  return mediansByOwner(dump, (manifest) =>
    isKind(manifest, 'Job') ? timeOf(manifest.status?.completionTime) - timeOf(manifest.status?.startTime) : Number.NaN,
  );
}
