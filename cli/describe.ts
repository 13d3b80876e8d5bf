import { Description } from '../reports/describe/description.ts';
import { Inspection } from '../reports/objects/inspection.ts';
import type { Target } from '../sim/model/steps.ts';
import { defineCommand } from './command.ts';
import {
  inspectFlags,
  load,
  notFound,
  printWarningsOf,
  reportNothingFound,
  runAndWatch,
  targetsOf,
} from './inspect.ts';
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
  const loaded = await load(args);
  const description = runAndWatch(loaded, args, (components) => {
    printWarningsOf(components);
    return new Description(components, targets);
  });
  const missing = targets.find((target) => target.name !== undefined && !description.has(target));
  // The first run did not keep the names of what has finished.
  if (missing)
    throw notFound(
      missing,
      runAndWatch(loaded, args, (components) => new Inspection(components, [missing.kind])),
    );
  if (!(await writeOut(textsOf(description, targets)))) reportNothingFound(targets, description.inspection);
});
