import seedrandom from 'seedrandom';

/** Uniform in [0, 1). */
export type Random = () => number;

/** Streams with different keys are independent, so drawing from one never changes another. */
export function randomStream(seed: number, key: string): Random {
  return seedrandom.xor4096(`${seed}/${key}`);
}
