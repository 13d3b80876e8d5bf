import type { IntOrPercent, RollingUpdate } from '../../model/apps.ts';

/** A number of pods, where a percentage is of `total`. */
export function podsOf(value: IntOrPercent, total: number, round: (share: number) => number): number {
  return typeof value === 'number' ? value : round((Number.parseInt(value, 10) * total) / 100);
}

/** A rollout that may neither add a pod nor lose one could not move, so it may lose one. */
export function boundsOf(
  { maxSurge, maxUnavailable }: Required<RollingUpdate>,
  total: number,
  roundUnavailable: (share: number) => number,
): { surge: number; unavailable: number } {
  const surge = podsOf(maxSurge, total, Math.ceil);
  const unavailable = podsOf(maxUnavailable, total, roundUnavailable);
  return { surge, unavailable: Math.min(total, surge + unavailable === 0 ? 1 : unavailable) };
}
