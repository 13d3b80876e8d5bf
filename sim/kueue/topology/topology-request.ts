import type { PodSetTopologyRequest } from '../../model/kueue.ts';
import { annotationOf, type ObjectMeta } from '../../model/meta.ts';

export const TopologyAnnotation = {
  Required: 'kueue.x-k8s.io/podset-required-topology',
  Preferred: 'kueue.x-k8s.io/podset-preferred-topology',
  Unconstrained: 'kueue.x-k8s.io/podset-unconstrained-topology',
  SliceLevel: 'kueue.x-k8s.io/podset-slice-required-topology',
  SliceSize: 'kueue.x-k8s.io/podset-slice-size',
  Group: 'kueue.x-k8s.io/podset-group-name',
} as const;

/** As Go reads one; undefined for anything else. */
export function parseBoolean(text: string | undefined): boolean | undefined {
  if (/^(1|t|T|true|True|TRUE)$/.test(text ?? '')) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text ?? '') ? false : undefined;
}

/** Kueue counts such a pod through its workload's assignment, and any other pod where it is bound. */
export function isPlacedByKueue({ annotations }: ObjectMeta): boolean {
  return (
    annotations !== undefined &&
    (annotations[TopologyAnnotation.Unconstrained] ??
      annotations[TopologyAnnotation.Required] ??
      annotations[TopologyAnnotation.Preferred]) !== undefined
  );
}

/** What a pod template's annotations ask for, if anything. The webhook has checked them. */
export function topologyRequestOf(metadata: ObjectMeta): PodSetTopologyRequest | undefined {
  const sliceLevel = annotationOf(metadata, TopologyAnnotation.SliceLevel);
  if (sliceLevel === undefined && !isPlacedByKueue(metadata)) return undefined;
  return {
    required: annotationOf(metadata, TopologyAnnotation.Required),
    preferred: annotationOf(metadata, TopologyAnnotation.Preferred),
    unconstrained: parseBoolean(annotationOf(metadata, TopologyAnnotation.Unconstrained)),
    podSetGroupName: annotationOf(metadata, TopologyAnnotation.Group),
    podSetSliceRequiredTopology: sliceLevel,
    podSetSliceSize:
      sliceLevel === undefined ? undefined : Number(annotationOf(metadata, TopologyAnnotation.SliceSize)),
  };
}
