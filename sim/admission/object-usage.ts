import { qualifiedPlural } from '../model/api-resources.ts';
import { isKind } from '../model/kinds.ts';
import type { Manifest } from '../model/meta.ts';
import type { PersistentVolumeClaim, Service } from '../model/placement.ts';
import { Amount, type Amounts } from './amount.ts';

export const ONE = Amount.of(1);

type Usage = [name: string, amount: Amount][];

function usageOfClaim({ spec }: PersistentVolumeClaim): Usage {
  const usage: Usage = [
    ['persistentvolumeclaims', ONE],
    ['requests.storage', Amount.of(spec?.resources?.requests?.storage ?? 0)],
  ];
  if (!spec?.storageClassName) return usage;
  const prefix = `${spec.storageClassName}.storageclass.storage.k8s.io/`;
  return [...usage, ...usage.map(([name, amount]): Usage[number] => [prefix + name, amount])];
}

function usageOfService({ spec }: Service): Usage {
  const { type, ports = [], allocateLoadBalancerNodePorts = true } = spec ?? {};
  const isBalanced = type === 'LoadBalancer';
  if (!isBalanced && type !== 'NodePort') return [];
  const opened = isBalanced && !allocateLoadBalancerNodePorts ? ports.filter(({ nodePort }) => nodePort) : ports;
  return [
    ['services.loadbalancers', Amount.of(isBalanced ? 1 : 0)],
    ['services.nodeports', Amount.of(opened.length)],
  ];
}

/** What an object other than a pod adds to a quota's entries. `services` is an older name of `count/services`. */
export function usageOf(manifest: Manifest): Amounts {
  const plural = qualifiedPlural(manifest.kind);
  return new Map([
    [plural, ONE],
    [`count/${plural}`, ONE],
    ...(isKind(manifest, 'PersistentVolumeClaim') ? usageOfClaim(manifest) : []),
    ...(isKind(manifest, 'Service') ? usageOfService(manifest) : []),
  ]);
}
