import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import yaml from 'js-yaml';
import { test } from 'vitest';
import { buildScenario, inputsOf, run, type Simulation } from '../../index.ts';
import { anyScenario } from './any-scenario.ts';
import { checkAccounts, checkNothingIsOverlooked, watchInvariants } from './invariants.ts';

const numRuns = Number(process.env.KUBECAST_SCENARIOS ?? 120);
const seed = Number(process.env.KUBECAST_SCENARIO_SEED ?? 1);

function scenarioOf(...files) {
  const parts = files.map((items, index) =>
    inputsOf(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }), `${index}.json`),
  );
  return buildScenario({
    paths: parts.flatMap(({ paths }) => paths),
    files: new Map(parts.flatMap((part) => [...part.files])),
  });
}

/** The summary, and every binding with its time. Warnings name files and lines, so they are left out. */
async function outcomeOf(scenario, { caches, observe } = {}) {
  const bindings = [];
  const { warnings, findings, ...summary } = await run(scenario, {
    caches,
    observe(simulation) {
      const { cluster, engine } = simulation;
      const { pods, nodes } = cluster;
      cluster.watch({
        podBound: (pod) => bindings.push(`${engine.now} ${pods.name(pod)} ${nodes.name[pods.node(pod)]}`),
      });
      observe?.(simulation);
    },
  });
  return { bindings, summary };
}

async function checkScenario({ setup, rest }, cut) {
  const scenario = scenarioOf([...setup, ...rest]);
  const plain = await outcomeOf(scenario);
  checkAccounts(plain.summary);

  let watched: Simulation;
  const observe = (simulation) => {
    watched = simulation;
    simulation.cluster.keepsFinished = true;
    simulation.cluster.watch({ noted() {} });
    watchInvariants(simulation);
  };
  assert.deepEqual(await outcomeOf(scenario, { observe }), plain, 'observers changed the run');
  checkNothingIsOverlooked(watched);
  assert.deepEqual(await outcomeOf(scenario, { caches: false }), plain, 'caches changed the run');
  const shuffled = fc.sample(fc.shuffledSubarray(setup, { minLength: setup.length }), { seed: cut, numRuns: 1 })[0];
  const split = scenarioOf(shuffled.slice(0, cut % setup.length), rest, shuffled.slice(cut % setup.length));
  assert.deepEqual(await outcomeOf(split), plain, 'the order of the files changed the run');
}

test('generated scenarios hold the invariants, whatever the caches, the observers and the order of the files', {
  timeout: 120_000 + 1000 * numRuns,
}, async () => {
  const property = fc.asyncProperty(anyScenario, fc.nat(), checkScenario);
  await fc.assert(property, { numRuns, seed, reporter: reportAsInput });
});

const FOUND = new URL('found/', import.meta.url);

test.each(fs.readdirSync(FOUND))('%s, which once broke them, holds them too', (file) =>
  checkScenario(yaml.load(fs.readFileSync(new URL(file, FOUND), 'utf8')), 1),
);

/** A failure is printed as a file that kubecast can run. */
function reportAsInput({ failed, counterexample, errorInstance }) {
  if (!failed) return;
  const [{ setup, rest }] = counterexample;
  throw new Error(`${JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [...setup, ...rest] })}`, {
    cause: errorInstance,
  });
}
