import { enabledFrameworks, FRAMEWORKS, type KueueConfiguration } from '../sim/model/kueue-configuration.ts';
import { annotationOf, type Manifest } from '../sim/model/meta.ts';

function frameworksShownBy({ kind, metadata }: Manifest): (string | undefined)[] {
  if (kind === 'Workload') return (metadata.ownerReferences ?? []).map((owner) => FRAMEWORKS.get(owner.kind));
  return kind === 'Pod' ? [annotationOf(metadata, 'kueue.x-k8s.io/pod-suspending-parent')] : [];
}

/** A dump often comes without Kueue's Configuration, but its Workloads and pods show which kinds Kueue manages. */
export function withEvidentFrameworks(config: KueueConfiguration, manifests: readonly Manifest[]): KueueConfiguration {
  const enabled = enabledFrameworks(config);
  const shown = new Set(manifests.filter(({ metadata }) => metadata.creationTimestamp).flatMap(frameworksShownBy));
  const missing = [...FRAMEWORKS.values()].filter((name) => shown.has(name) && !enabled.includes(name));
  return missing.length > 0 ? { ...config, integrations: { frameworks: [...enabled, ...missing] } } : config;
}
