interface ScaledSet {
  replicas: number;
  /** The most pods that its Deployment allowed when it was last scaled. */
  allowedBefore: number;
}

/**
 * New sizes for the ReplicaSets of a rollout, given oldest first, that add up to `allowed`. Each grows or shrinks as the
 * Deployment has, the largest first, and the largest takes what rounding leaves over.
 */
export function scaleProportionally(sets: readonly ScaledSet[], allowed: number): number[] {
  const sizes = sets.map(({ replicas }) => replicas);
  let left = sizes.reduce((rest, size) => rest - size, allowed);
  const isGrowing = left > 0;
  const order = [...sets.keys()].sort((a, b) => sizes[b] - sizes[a] || (isGrowing ? b - a : a - b));
  for (const at of order) {
    if (left === 0) break;
    const share = Math.round((sizes[at] * allowed) / sets[at].allowedBefore) - sizes[at];
    const change = isGrowing ? Math.min(share, left) : Math.max(share, left);
    sizes[at] += change;
    left -= change;
  }
  sizes[order[0]] = Math.max(0, sizes[order[0]] + left);
  return sizes;
}
