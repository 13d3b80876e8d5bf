import { type BuildOptions, buildScenario, InputError, type Inputs } from '../../scenarios/load.ts';
import { KueueLabel } from '../../sim/kueue/integrations/labels.ts';
import type { WorkTemplate } from '../../sim/model/draws.ts';
import { labelOf, type Manifest } from '../../sim/model/meta.ts';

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
    templates: objects.map(({ template }) => ({ ...template, manifest: asNew(template.manifest) })),
    ignored,
  };
}

/** Without what marks an object that was dumped from a cluster. */
function asNew({ status: _, metadata, ...rest }: Manifest & { status?: unknown }): Manifest {
  const { name, namespace, labels, annotations } = metadata;
  return { ...rest, metadata: { name, namespace, labels, annotations } };
}

/** Each copy of a pod group has to be a group of its own. */
export function copyOf(template: WorkTemplate, copy: number): WorkTemplate {
  const { metadata } = template.manifest;
  const group = labelOf(metadata.labels, KueueLabel.Group);
  if (group === undefined) return template;
  const labels = { ...metadata.labels, [KueueLabel.Group]: `${group}-${copy}` };
  return { ...template, manifest: { ...template.manifest, metadata: { ...metadata, labels } } };
}
