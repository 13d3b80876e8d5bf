import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Piscina } from 'piscina';
import type { Summary } from '../reports/summary.ts';
import { type BuildOptions, InputError, type Inputs } from '../scenarios/load.ts';
import { Executor, type RunRequest, type StudyData } from './executor.ts';
import { loadPlugins } from './plugins.ts';
import type { Reply } from './worker.ts';

export interface StudyProgress {
  done: number;
  /** For a plan, an estimate that is corrected as it goes. */
  total: number;
}

export interface StudyOptions extends BuildOptions {
  /** How many seeds to run, counting up from `seed`. Default: 1 for a sweep, and 5 otherwise. */
  seeds?: number | undefined;
  /** Assertions, as `--assert` takes them. Default: none. */
  assert?: readonly string[] | undefined;
  /** Threads. With 0, or with `plugins`, which no thread can be sent, runs take turns in this one. Default: all cores. */
  workers?: number | undefined;
  /** Modules that export scheduler plugins. Default: none. */
  pluginFiles?: readonly string[] | undefined;
  /** ResourceFlavors whose quotas and limits follow the capacity of their nodes as values vary. Default: none. */
  scaleQuota?: readonly string[] | undefined;
  onProgress?: ((progress: StudyProgress) => void) | undefined;
  /** Stops the study, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

export const DEFAULT_SEEDS = 5;
export const MOST_RUNS = 100_000;

export function seedsFrom(first: number, count: number): number[] {
  if (!Number.isInteger(count) || count < 1 || count > MOST_RUNS)
    throw new InputError({ file: '--seeds', message: `${count} is out of range`, remedy: `give 1 to ${MOST_RUNS}` });
  return Array.from({ length: count }, (_, offset) => first + offset);
}

/** Runs a study's simulations on a pool of threads. A run's result does not depend on which thread it gets. */
export class Runner {
  /** For looking at scenarios in this thread. */
  readonly executor: Executor;
  /** How many runs to keep under way. */
  readonly lanes: number;
  readonly #data: StudyData;
  readonly #workers: number;
  readonly #signal: AbortSignal | undefined;
  #pool: Piscina<RunRequest, Reply> | undefined;
  readonly #close = () => this.#pool?.destroy();

  private constructor(data: StudyData, executor: Executor, { workers, plugins, signal }: StudyOptions) {
    this.executor = executor;
    this.#data = data;
    this.#workers = plugins?.length ? 0 : (workers ?? availableParallelism());
    this.lanes = Math.max(1, 2 * this.#workers);
    this.#signal = signal;
  }

  /** Calls `study` with a runner, and stops its threads afterwards. */
  static async with<Result>(
    inputs: readonly Inputs[],
    options: StudyOptions,
    study: (runner: Runner) => Promise<Result>,
  ): Promise<Result> {
    const {
      overlays,
      set,
      seed,
      until,
      namespace,
      ignoreUnsupported,
      pluginFiles = [],
      scaleQuota = [],
      signal,
    } = options;
    const data = {
      inputs,
      options: { overlays, set, seed, until, namespace, ignoreUnsupported },
      pluginFiles,
      scaleQuota,
    };
    const plugins = [...(options.plugins ?? []), ...(await loadPlugins(pluginFiles))];
    const runner = new Runner(data, new Executor(data, plugins), options);
    signal?.addEventListener('abort', runner.#close);
    try {
      return await study(runner);
    } finally {
      signal?.removeEventListener('abort', runner.#close);
      await runner.#close();
    }
  }

  async run(request: RunRequest): Promise<Summary> {
    if (this.#workers === 0) await setImmediate();
    this.#signal?.throwIfAborted();
    if (this.#workers === 0) return this.executor.run(request);
    this.#pool ??= new Piscina({
      filename: createRequire(import.meta.url).resolve('#worker'),
      workerData: this.#data,
      minThreads: 0,
      maxThreads: this.#workers,
      idleTimeout: Infinity,
    });
    const reply = await this.#pool.run(request).finally(() => this.#signal?.throwIfAborted());
    if ('problems' in reply) throw new InputError(reply.problems);
    return reply.summary;
  }

  /** Works through the items in order, a few at a time, so that a large study does not queue all its runs at once. */
  async map<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
    const results: Result[] = [];
    let next = 0;
    const lane = async () => {
      for (let index = next++; index < items.length; index = next++) results[index] = await work(items[index]);
    };
    try {
      await Promise.all(Array.from({ length: this.lanes }, lane));
    } finally {
      next = items.length;
    }
    return results;
  }
}
