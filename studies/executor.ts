import { parseAssertion } from '../reports/assertions.ts';
import type { Summary } from '../reports/summary.ts';
import { type BuildOptions, buildScenario, type Inputs } from '../scenarios/load.ts';
import type { Scenario } from '../sim/model/scenario.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { summarize } from './run.ts';
import { scaleQuota } from './scale-quota.ts';

/** What all the runs of a study share. It can be sent to a worker. */
export interface StudyData {
  inputs: readonly Inputs[];
  options: Omit<BuildOptions, 'plugins'>;
  pluginFiles: readonly string[];
  scaleQuota: readonly string[];
}

/** One scenario of a study: a position in its inputs, and changes on top of its options. */
export interface Variation {
  input: number;
  overlays?: readonly string[];
  set?: readonly string[];
}

export interface RunRequest {
  variation: Variation;
  seed: number;
  /** Assertions whose certain failure ends the run early. */
  giveUpOn?: readonly string[] | undefined;
}

/** Builds and runs a study's scenarios in one thread. */
export class Executor {
  readonly #data: StudyData;
  readonly #plugins: readonly SchedulerPlugin[];
  /** The seeds of one variation come one after another. */
  #last: { key: string; scenario: Scenario } | undefined;

  constructor(data: StudyData, plugins: readonly SchedulerPlugin[]) {
    this.#data = data;
    this.#plugins = plugins;
  }

  scenarioOf(variation: Variation): Scenario {
    const key = JSON.stringify(variation);
    if (this.#last?.key === key) return this.#last.scenario;
    const flavors = this.#data.scaleQuota;
    const built = this.#build(variation);
    const scenario = flavors.length > 0 ? scaleQuota(built, this.#build({ ...variation, set: [] }), flavors) : built;
    this.#last = { key, scenario };
    return scenario;
  }

  run({ variation, seed, giveUpOn }: RunRequest): Summary {
    return summarize(this.scenarioOf(variation), {
      seed,
      plugins: this.#plugins,
      giveUpOn: giveUpOn?.map(parseAssertion),
    });
  }

  #build({ input, overlays = [], set = [] }: Variation): Scenario {
    const { inputs, options } = this.#data;
    return buildScenario(inputs[input], {
      ...options,
      overlays: [...(options.overlays ?? []), ...overlays],
      set: [...(options.set ?? []), ...set],
      plugins: this.#plugins,
    });
  }
}
