import { Description } from '../reports/describe/description.ts';
import type { Target } from '../sim/model/steps.ts';
import { defineCommand } from './command.ts';
import { inspectFlags, notFound, reportNothingFound, runAndWatch, targetsOf } from './inspect.ts';
import { writeOut } from './write-out.ts';

function* textsOf(description: Description, targets: Target[]): Generator<string> {
  let separator = '';
  for (const target of targets) {
    for (const text of description.texts(target)) {
      yield separator + text;
      separator = '\n\n';
    }
  }
}

export default defineCommand(inspectFlags, async (args) => {
  const targets = targetsOf(args);
  const description = await runAndWatch(args, (components) => new Description(components, targets));
  const { inspection } = description;
  const missing = targets.find((target) => target.name !== undefined && !description.has(target));
  if (missing) throw notFound(missing, inspection.subjects(missing.kind), inspection.cluster.engine.now);
  if (!(await writeOut(textsOf(description, targets)))) reportNothingFound(targets, inspection);
});
