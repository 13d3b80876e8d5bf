import { setFlagsFromString } from 'node:v8';
import { isPod } from '../sim/model/pod.ts';
import type { Scenario, WorkSource } from '../sim/model/scenario.ts';

// Never lower --max-inlined-bytecode-size: V8 aborts if a function that it is inlining meanwhile has become too long.
const MORE_INLINING = ['--max-inlined-bytecode-size=600', '--max-inlined-bytecode-size-cumulative=1600'];
const LESS_INLINING = ['--max-inlined-bytecode-size-cumulative=400', '--no-turbo-loop-peeling'];
const LONG_STREAM = 500_000;
/** Node 20 has only a slow optimizing compiler. Later releases have a quick one too, and lack its flags. */
const IS_NODE_20 = process.versions.v8.startsWith('11.3.');

/**
 * With controllers, some 600 functions grow hot, and compiling them is up to a third of a run. V8's eager inlining
 * then costs more than it gains. Streams of bare pods keep to a quarter as many, and long ones gain from more.
 */
export function tuneCompiler({ sources, seed }: Scenario): void {
  const beginsWithPod = (source: WorkSource) =>
    source.kind === 'Arrivals' && isPod(source.open(seed).template.manifest);
  const count = sources.reduce((sum, source) => sum + (source.count ?? Infinity), 0);
  const isLongAndBare = count >= LONG_STREAM && sources.every(beginsWithPod);
  for (const flag of isLongAndBare ? MORE_INLINING : LESS_INLINING) setFlagsFromString(flag);
}

/** Code that runs once for each node would be compiled just as it ends. Returns what to call when the nodes are there. */
export function deferCompiling(): () => void {
  if (!IS_NODE_20) return () => {};
  // This one stays, as a small function is soon compiled with its callers.
  setFlagsFromString('--max-bytecode-size-for-early-opt=0');
  setFlagsFromString('--ticks-before-optimization=50');
  let isDeferred = true;
  return () => {
    if (isDeferred) setFlagsFromString('--ticks-before-optimization=3');
    isDeferred = false;
  };
}
