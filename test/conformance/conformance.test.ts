import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Inspection } from '../../reports/objects/inspection.ts';
import { loadScenario } from '../../scenarios/load.ts';
import { parseDuration } from '../../sim/model/duration.ts';
import { Simulation } from '../../sim/simulation.ts';
import { differences, factsOf } from './facts.ts';

const CASES = fileURLToPath(new URL('cases/', import.meta.url));
const RECORDING = '.expected.json';
const KINDS = ['Pod', 'Node', 'Job', 'ResourceQuota', 'Event'];
const KUEUE_KINDS = ['Workload', 'ClusterQueue'];

const names = readdirSync(CASES, { recursive: true })
  .filter((file) => file.endsWith(RECORDING))
  .map((file) => file.slice(0, -RECORDING.length).replaceAll('\\', '/'))
  .sort();

/** The facts that differ at the first checkpoint where any do. */
async function faultsOf(name) {
  const { checkpoints, skip, kueue } = JSON.parse(readFileSync(`${CASES}${name}${RECORDING}`, 'utf8'));
  const kinds = kueue ? [...KINDS, ...KUEUE_KINDS] : KINDS;
  const simulation = new Simulation(await loadScenario([`${CASES}${name}.yaml`]));
  const inspection = new Inspection(simulation.components, kinds);
  for (const at of Object.keys(checkpoints).sort((a, b) => parseDuration(a) - parseDuration(b))) {
    simulation.runTo(parseDuration(at));
    const objects = JSON.parse(JSON.stringify(kinds.flatMap((kind) => [...inspection.select({ kind })])));
    const [real, simulated] = [checkpoints[at], factsOf(objects, skip)];
    const faults = differences(real, simulated).map(
      (key) => `at ${at}: ${key}: real ${JSON.stringify(real[key])}, simulated ${JSON.stringify(simulated[key])}`,
    );
    if (faults.length > 0) return faults;
  }
  return [];
}

for (const name of names) {
  test(name, async () => {
    const faults = await faultsOf(name);
    if (faults.length > 0) expect.fail(`differs from the real control plane:\n${faults.join('\n')}`);
  });
}
