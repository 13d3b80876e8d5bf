import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import { storedSpec } from '../../admission/pod-resources.ts';
import type { Shape } from '../../cluster/shape.ts';
import { annotationOf, compareText } from '../../model/meta.ts';
import type { Container } from '../../model/pod.ts';
import { formatQuantity, parseQuantity } from '../../model/quantity.ts';
import { KueueAnnotation } from './labels.ts';

const NAME_LENGTH = 8;

/** The fields of a port, a toleration and an affinity, in the order in which Go writes them. */
const FIELDS = `name hostPort containerPort protocol hostIP key operator value values effect tolerationSeconds
  nodeAffinity podAffinity podAntiAffinity requiredDuringSchedulingIgnoredDuringExecution
  preferredDuringSchedulingIgnoredDuringExecution nodeSelectorTerms weight preference podAffinityTerm matchLabels
  matchExpressions matchFields labelSelector namespaces topologyKey namespaceSelector matchLabelKeys
  mismatchLabelKeys`.split(/\s+/);

const SPREAD_FIELDS = `maxSkew topologyKey whenUnsatisfiable labelSelector minDomains nodeAffinityPolicy
  nodeTaintsPolicy matchLabelKeys matchLabels matchExpressions key operator values`.split(/\s+/);

function asMap(map: object | undefined): object | null {
  const entries = Object.entries(map ?? {}).sort(([a], [b]) => compareText(a, b));
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** With its fields in order, and without the empty ones. */
function asStruct(value: unknown, fields = FIELDS): unknown {
  if (Array.isArray(value)) return value.length > 0 ? value.map((item) => asStruct(item, fields)) : null;
  if (typeof value !== 'object' || value === null) return value === '' ? null : (value ?? null);
  const entries = Object.entries(value)
    .sort(([a], [b]) => fields.indexOf(a) - fields.indexOf(b))
    .map(([field, inner]) => [field, field === 'matchLabels' ? asMap(inner) : asStruct(inner, fields)])
    .filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries);
}

function containerShape({ ports, resources }: Container, hostNetwork: boolean | undefined): object {
  const defaulted = ports?.map((port) => ({
    ...port,
    hostPort: port.hostPort || (hostNetwork ? port.containerPort : undefined),
    protocol: port.protocol ?? 'TCP',
  }));
  return { ports: asStruct(defaulted), resources: { requests: asMap(resources?.requests) } };
}

function hashOf({ admitted, draws }: Shape): string {
  const stored = storedSpec(admitted.spec, admitted.resources, draws);
  const shapesOf = (containers: readonly Container[] = []) =>
    containers.length > 0 ? containers.map((container) => containerShape(container, stored.hostNetwork)) : null;
  const overhead = Object.entries(stored.overhead ?? {}).map(([name, one]) => [
    name,
    formatQuantity(parseQuantity(one)),
  ]);
  const spec = {
    affinity: asStruct(stored.affinity),
    containers: shapesOf(stored.containers),
    initContainers: shapesOf(stored.initContainers),
    nodeSelector: asMap(stored.nodeSelector),
    overhead: asMap(Object.fromEntries(overhead)),
    priority: admitted.priority,
    resourceClaims: null,
    runtimeClassName: stored.runtimeClassName ?? null,
    tolerations: asStruct(stored.tolerations),
    topologySpreadConstraints: asStruct(stored.topologySpreadConstraints, SPREAD_FIELDS),
  };
  return bytesToHex(sha256(JSON.stringify({ spec }))).slice(0, NAME_LENGTH);
}

/** Names the roles of a group's pods. The hash is Kueue's to the digit, as roles take flavors and nodes in its order. */
export class RoleNames {
  readonly #known = new WeakMap<Shape, string>();

  of(shape: Shape): string {
    const name =
      this.#known.get(shape) ?? annotationOf(shape.admitted.template.metadata, KueueAnnotation.Role) ?? hashOf(shape);
    this.#known.set(shape, name);
    return name;
  }
}
