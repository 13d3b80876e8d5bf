import { Inspection } from '../reports/objects/inspection.ts';
import { type Listing, printJson, printNames, printTables, printYaml } from '../reports/objects/print.ts';
import { resourceOf } from '../scenarios/kubectl/targets.ts';
import { MILLISECOND } from '../sim/model/duration.ts';
import type { Target } from '../sim/model/steps.ts';
import { ValueError } from '../sim/model/value-error.ts';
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
import { repeatable, single } from './scenario-flags.ts';
import { writeOut } from './write-out.ts';

const PRINTERS = new Map([
  ['json', printJson],
  ['yaml', printYaml],
  ['name', printNames],
]);

function outputFormat(text: string): string {
  if (text === 'wide' || PRINTERS.has(text)) return text;
  throw new ValueError(`"${text}" is not an output format: use wide, json, yaml or name, and jq to pick fields`);
}

/** Targets of one kind share a table. */
function listingsOf(inspection: Inspection, targets: Target[]): Listing[] {
  function* objectsOf(kind: string) {
    const ofKind = targets.filter((target) => target.kind === kind);
    for (const target of new Map(ofKind.map((each) => [each.name, each])).values()) yield* inspection.select(target);
  }
  return [...new Set(targets.map(({ kind }) => kind))].map((kind) => ({
    resource: resourceOf(kind),
    objects: objectsOf(kind),
  }));
}

export default defineCommand(
  (parser) =>
    inspectFlags(parser).options({
      output: { ...single('output', 'wide, json, yaml or name', outputFormat), alias: 'o' },
      'field-selector': single('field-selector', 'Only objects with these fields, as in status.phase=Pending', String),
      'show-labels': { type: 'boolean', describe: 'Add a column with all labels' },
      'label-columns': { ...repeatable('Add a column for each of these labels'), alias: 'L' },
      headers: { type: 'boolean', default: true, describe: 'Print column headers; --no-headers leaves them out' },
      'ignore-not-found': { type: 'boolean', describe: 'A name that is not found is no error' },
    }),
  async (args) => {
    const targets = targetsOf(args, args.fieldSelector);
    const inspection = runAndWatch(await load(args), args, (components) => {
      printWarningsOf(components);
      return new Inspection(
        components,
        targets.map(({ kind }) => kind),
      );
    });
    const { engine, world } = inspection.cluster;
    const missing = targets.find((target) => target.name !== undefined && !inspection.has(target));
    if (missing && !args.ignoreNotFound) throw notFound(missing, inspection);

    const listings = listingsOf(inspection, targets);
    const printed =
      PRINTERS.get(args.output ?? '')?.(listings) ??
      printTables(listings, {
        now: world.scenario.epoch + engine.now / MILLISECOND,
        wide: args.output === 'wide',
        showNamespace: args.allNamespaces,
        showLabels: args.showLabels,
        labelColumns: args.labelColumns?.flatMap((list) => list.split(',')),
        noHeaders: !args.headers,
      });
    if (!(await writeOut(printed)) && !args.ignoreNotFound) reportNothingFound(targets, inspection);
  },
);
