// The package's main module loads node:crypto, which takes longer than a small run.
import xor4096 from 'seedrandom/lib/xor4096.js';

/** Uniform in [0, 1). */
export type Random = () => number;

/** Streams with different keys are independent, so drawing from one never changes another. */
export function randomStream(seed: number, key: string): Random {
  return xor4096(`${seed}/${key}`);
}
