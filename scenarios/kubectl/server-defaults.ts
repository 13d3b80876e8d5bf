import { isKind } from '../../sim/model/kinds.ts';
import type { Manifest } from '../../sim/model/meta.ts';
import { strategicMerge } from './strategic-merge.ts';

const rolling = (rollingUpdate: object) => ({ type: 'RollingUpdate', rollingUpdate });

function specDefaults(live: Manifest): object | undefined {
  if (isKind(live, 'Deployment') && live.spec.strategy?.type !== 'Recreate')
    return { strategy: rolling({ maxSurge: '25%', maxUnavailable: '25%' }) };
  if (isKind(live, 'StatefulSet') && live.spec.updateStrategy?.type !== 'OnDelete')
    return { updateStrategy: rolling({ partition: 0 }) };
  if (isKind(live, 'DaemonSet')) return { updateStrategy: rolling({ maxSurge: 0, maxUnavailable: 1 }) };
  if (isKind(live, 'Job') && live.spec.parallelism === undefined) return { parallelism: 1, completions: 1 };
  return live.kind === 'Node' ? {} : undefined;
}

function withResources(live: Manifest): unknown {
  const hasTemplate = isKind(live, 'Deployment') || isKind(live, 'StatefulSet') || isKind(live, 'DaemonSet');
  if (!hasTemplate) return live;
  const containers = live.spec.template.spec.containers.map(({ name }) => ({ name, resources: {} }));
  return strategicMerge(live, { spec: { template: { spec: { containers } } } });
}

/** A stored object has fields that its manifest left out. These are the ones that a patch can run into. */
export function withServerDefaults(live: Manifest): unknown {
  const spec = specDefaults(live);
  return spec ? strategicMerge({ spec }, withResources(live)) : withResources(live);
}
