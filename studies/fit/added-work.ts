import { type BuildOptions, buildScenario, InputError, type Inputs } from '../../scenarios/load.ts';
import { ApiObject } from '../../sim/cluster/api-object.ts';
import { jobTemplateOf } from '../../sim/controllers/job/cron-job.ts';
import { KueueLabel } from '../../sim/kueue/integrations/labels.ts';
import { Drawn, NO_DRAWS, type WorkTemplate } from '../../sim/model/draws.ts';
import { labelOf, type Manifest } from '../../sim/model/meta.ts';
import { NO_INDEX } from '../../sim/model/scenario.ts';

export interface AddedWork {
  /** Such as the work's own PriorityClass or LocalQueue. */
  setup: readonly Manifest[];
  templates: readonly WorkTemplate[];
  ignored: readonly string[];
}

/** It is read by itself, so that it may be a copy of something that the cluster has already. */
export function addedWorkOf(inputs: Inputs, { namespace, ignoreUnsupported }: BuildOptions): AddedWork {
  const { setup, objects, sources, nodePools, timeline, ignored } = buildScenario(inputs, {
    namespace,
    ignoreUnsupported,
    until: 0,
  });
  const file = inputs.paths.join(', ');
  if (sources.length + nodePools.length + timeline.length > 0)
    throw new InputError({
      file,
      message: 'Arrivals, Traces, NodePools and timelines cannot be added',
      remedy: 'pass them with -f',
    });
  if (objects.length === 0)
    throw new InputError({ file, message: 'holds no work', remedy: 'add a Job, a Pod or the like' });
  return {
    setup,
    templates: objects.map(({ template }) => asWork({ ...template, manifest: asNew(template.manifest) }, file)),
    ignored,
  };
}

/** A CronJob stands for one of its Jobs, as in `kubectl create job --from`. */
function asWork(template: WorkTemplate, file: string): WorkTemplate {
  const { kind, metadata, spec }: Manifest & { spec?: { replicas?: unknown } } = template.manifest;
  if (spec?.replicas === 0)
    throw new InputError({ file, message: `${kind} ${metadata.name} has 0 replicas`, remedy: 'set spec.replicas' });
  if (kind !== 'CronJob' || template.manifest.invalid) return template;
  return jobTemplateOf(new ApiObject({ template, draws: NO_DRAWS, index: NO_INDEX }, 0, 0));
}

/** Without what marks an object that was dumped from a cluster. */
function asNew({ status: _, metadata, ...rest }: Manifest & { status?: unknown }): Manifest {
  const { name, namespace, labels, annotations } = metadata;
  return { ...rest, metadata: { name, namespace, labels, annotations } };
}

const DEADLINES: readonly string[] = [
  'activeDeadlineSeconds',
  'maximumExecutionTimeSeconds',
  KueueLabel.MaxExecutionTime,
];

/** A copy that ran into a deadline while copies are counted would make room for one more, without end. */
export function withoutDeadlines(work: AddedWork): AddedWork {
  const templates = work.templates.map((template) => ({ ...template, manifest: dropDeadlines(template.manifest) }));
  return { ...work, templates };
}

function dropDeadlines<Part>(part: Part): Part {
  if (Array.isArray(part)) return part.map(dropDeadlines) as Part;
  if (typeof part !== 'object' || part === null || part instanceof Drawn) return part;
  const kept = Object.entries(part).filter(([key]) => !DEADLINES.includes(key));
  return Object.fromEntries(kept.map(([key, value]) => [key, dropDeadlines(value)])) as Part;
}

/** Each copy of a pod group has to be a group of its own. */
export function copyOf(template: WorkTemplate, copy: number): WorkTemplate {
  const { metadata } = template.manifest;
  const group = labelOf(metadata.labels, KueueLabel.Group);
  if (group === undefined) return template;
  const labels = { ...metadata.labels, [KueueLabel.Group]: `${group}-${copy}` };
  return { ...template, manifest: { ...template.manifest, metadata: { ...metadata, labels } } };
}
