import { setFlagsFromString } from 'node:v8';
import { isPod } from '../sim/model/pod.ts';
import type { Scenario, WorkSource } from '../sim/model/scenario.ts';

const MORE_INLINING = ['--max-inlined-bytecode-size=600', '--max-inlined-bytecode-size-cumulative=1600'];
const LESS_INLINING = [
  '--max-inlined-bytecode-size=150',
  '--max-inlined-bytecode-size-cumulative=400',
  '--no-turbo-loop-peeling',
];
/** Node 20 compiles each small function by itself at once, though its callers soon take it in. Later ones lack the flag. */
const NO_EARLY_COMPILING = process.versions.v8.startsWith('11.3.') ? ['--max-bytecode-size-for-early-opt=0'] : [];

/**
 * With controllers, some 600 functions grow hot, and compiling them is up to a third of a run. V8's eager inlining
 * then costs more than it gains. Streams of bare pods keep to a quarter as many, and gain from more.
 */
export function tuneCompiler({ sources, seed }: Scenario): void {
  const beginsWithPod = (source: WorkSource) =>
    source.kind === 'Arrivals' && isPod(source.open(seed).template.manifest);
  const isBare = sources.length > 0 && sources.every(beginsWithPod);
  for (const flag of [...(isBare ? MORE_INLINING : LESS_INLINING), ...NO_EARLY_COMPILING]) setFlagsFromString(flag);
}
