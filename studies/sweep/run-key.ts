import fs from 'node:fs';
import { createRequire } from 'node:module';
import type { Inputs } from '../../scenarios/load.ts';
import type { Scenario } from '../../sim/model/scenario.ts';
import type { StudyOptions } from '../runner.ts';
import { digestOf } from './saved-runs.ts';

/** Keys that change whenever anything that could change a run's result does. They do not depend on where files lie. */
export class RunKeys {
  readonly #common: string;
  readonly #fileDigests = new Map<string, string>();
  readonly #inputDigests = new Map<Inputs, { files: number; digest: string }>();

  constructor({
    set,
    until,
    namespace,
    ignoreUnsupported,
    scaleQuota = [],
    overlays = [],
    pluginFiles = [],
  }: StudyOptions) {
    const { version } = createRequire(import.meta.url)('kubecast/package.json');
    const settings = JSON.stringify([version, set, until, namespace, ignoreUnsupported, scaleQuota, overlays]);
    this.#common = digestOf([settings, ...pluginFiles.map((file) => this.#digestOfFile(file))]);
  }

  /** Call it once the scenario is built, as that reads the files which only its steps or traces name. */
  of(inputs: Inputs, set: readonly string[], scenario: Scenario): string {
    const traces = [scenario, ...scenario.clusters].flatMap(({ sources }) =>
      sources.flatMap(({ files = [] }) => files),
    );
    return digestOf([
      this.#common,
      this.#digestOfInputs(inputs),
      JSON.stringify(set),
      ...traces.map((file) => this.#digestOfFile(file)),
    ]);
  }

  #digestOfInputs(inputs: Inputs): string {
    const known = this.#inputDigests.get(inputs);
    if (known?.files === inputs.files.size) return known.digest;
    const digest = digestOf(contentsOf(inputs));
    this.#inputDigests.set(inputs, { files: inputs.files.size, digest });
    return digest;
  }

  #digestOfFile(file: string): string {
    const digest = this.#fileDigests.get(file) ?? digestOf([fs.readFileSync(file)]);
    this.#fileDigests.set(file, digest);
    return digest;
  }
}

function* contentsOf({ files }: Inputs): Generator<string> {
  for (const { documents } of files.values()) {
    yield '---';
    for (const { value } of documents) yield JSON.stringify(value);
  }
}
