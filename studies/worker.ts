import { workerData } from 'piscina';
import type { Summary } from '../reports/summary.ts';
import { InputError, type Problem } from '../scenarios/input-error.ts';
import { Executor, type RunRequest, type StudyData } from './executor.ts';
import { loadPlugins } from './plugins.ts';

/** An error's class does not survive the trip between threads. */
export type Reply = { summary: Summary } | { problems: Problem[] };

const data: StudyData = workerData;
const executor = new Executor(data, await loadPlugins(data.pluginFiles));

export default function runInWorker(request: RunRequest): Reply {
  try {
    return { summary: executor.run(request) };
  } catch (error) {
    if (error instanceof InputError) return { problems: error.problems };
    throw error;
  }
}
