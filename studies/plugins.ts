import { pathToFileURL } from 'node:url';
import { InputError } from '../scenarios/input-error.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';

/** Imports ES modules whose default export is a scheduler plugin or a list of them. This runs their code. */
export async function loadPlugins(files: readonly string[] = []): Promise<SchedulerPlugin[]> {
  const plugins: SchedulerPlugin[] = [];
  for (const file of files) {
    const module: { default?: unknown } = await import(pathToFileURL(file).href).catch((error: Error) => {
      const message = error.message.split('\n')[0].replace(/ imported from .*/, '');
      throw new InputError({ file, message, remedy: 'give --plugin a JavaScript module' });
    });
    const exported = [module.default].flat();
    if (!exported.every(isPlugin)) {
      const remedy =
        'export default an object with a name and a filter, score or queueSort function, or a list of them';
      throw new InputError({ file, message: 'this is not a scheduler plugin', remedy });
    }
    plugins.push(...exported.map((plugin) => blamed(plugin, file)));
  }
  return plugins;
}

/** What a plugin throws is bad input, and no fault of the simulator's. */
function blamed(plugin: SchedulerPlugin, file: string): SchedulerPlugin {
  const guard =
    <A, B, Result>(hook: (a: A, b: B, args: unknown) => Result) =>
    (a: A, b: B, args: unknown) => {
      try {
        return hook.call(plugin, a, b, args);
      } catch (error) {
        throw new InputError({ file, message: `the plugin ${plugin.name} threw ${error}`, remedy: 'correct it' });
      }
    };
  const { name, filter, score, queueSort } = plugin;
  return {
    name,
    ...(filter && { filter: guard(filter) }),
    ...(score && { score: guard(score) }),
    ...(queueSort && { queueSort: guard(queueSort) }),
  };
}

function isPlugin(value: unknown): value is SchedulerPlugin {
  const { name, filter, score, queueSort } = Object(value);
  return typeof name === 'string' && [filter, score, queueSort].some((hook) => typeof hook === 'function');
}
