import { crc32 } from 'node:zlib';
import { isFields } from '../../sim/model/fields.ts';
import { LIMITS } from '../limits.ts';
import { isDumped, listAt, type RawObject, textAt, withValue } from './document.ts';

/** Never kept: these hold secrets, or are bulk that scheduling does not read. */
const DROPPED = new Set(['env', 'envFrom', 'runtimeEnvYAML', 'managedFields', 'openAPIV3Schema']);

/** Also left out of dumped objects, which are not checked for misspellings and come in great numbers. */
const DROPPED_FROM_DUMPS = new Set([
  ...DROPPED,
  ...['volumeMounts', 'livenessProbe', 'readinessProbe', 'startupProbe', 'lifecycle', 'securityContext'],
  ...['terminationMessagePath', 'terminationMessagePolicy', 'imagePullPolicy', 'imagePullSecrets', 'dnsPolicy'],
  ...['containerStatuses', 'initContainerStatuses', 'ephemeralContainerStatuses', 'ephemeralContainers'],
  ...['projected', 'configMap', 'secret', 'downwardAPI', 'hostIPs', 'podIPs', 'resourceVersion', 'selfLink'],
]);

/** Maps whose keys are the user's own, so that a label called `env` stays. */
const FREE_KEYS = new Set([
  'labels',
  'annotations',
  'matchLabels',
  'nodeSelector',
  'nodeLabels',
  'selector',
  'clusters',
]);

/** Deployment tools copy whole manifests, `env` included, into annotations of their own. */
const KEPT_ANNOTATION = /^(?:kubecast|[^/]*(?:kubernetes\.io|k8s\.io|kubeflow\.org|ray\.io))\//;
const DROPPED_ANNOTATIONS = new Set(['kubectl.kubernetes.io/last-applied-configuration', 'kubernetes.io/change-cause']);

export const CHECKSUM_ANNOTATION = 'kubecast/checksum';
const ROLLED_OUT = new Set<unknown>(['Deployment', 'StatefulSet', 'DaemonSet']);

const KUEUE_CONFIGURATION = /apiVersion\W{1,9}config\.kueue\.x-k8s\.io\//;
export const PRIORITY_EXPANDER = 'cluster-autoscaler-priority-expander';

/**
 * A copy of an object with only what scheduling can need. Null fields go, as Kubernetes treats them as absent, and
 * aliases are expanded, so that the copy is a tree. There is none of an object that is nested too deep.
 */
export function slim(object: RawObject): RawObject | undefined {
  const dumped = isDumped(object);
  const dropped = dumped ? DROPPED_FROM_DUMPS : DROPPED;
  let isTooDeep = false;

  function copy(value: unknown, name: string, depth: number): unknown {
    isTooDeep ||= depth > LIMITS.nesting;
    if (isTooDeep) return undefined;
    if (Array.isArray(value)) return value.map((item) => copy(item, '', depth + 1));
    return isFields(value) ? copyFields(value, name, depth) : value;
  }

  function copyFields(fields: RawObject, name: string, depth: number): RawObject {
    const result: RawObject = {};
    const free = FREE_KEYS.has(name);
    for (const key of Object.keys(fields)) {
      // The API server reads a quantity that is left blank as 0.
      const value = fields[key] ?? (name === 'requests' || name === 'limits' ? 0 : null);
      if (value === null || key === '__proto__' || (!free && dropped.has(key))) continue;
      if (name === 'annotations' && (DROPPED_ANNOTATIONS.has(key) || (dumped && !KEPT_ANNOTATION.test(key)))) continue;
      result[key] = copy(value, key, depth + 1);
    }
    return result;
  }

  const result = copyFields(withoutData(object), '', 0);
  return isTooDeep ? undefined : result;
}

/** Too short to give a secret away. */
export function checksumOf(text: string): string {
  return (crc32(text) >>> 12).toString(16);
}

/** Those of its pod template. */
export function containersOf(object: unknown): unknown[] {
  return ['initContainers', 'containers'].flatMap((key) => listAt(object, 'spec', 'template', 'spec', key));
}

/** `env` is not kept, yet a change to it starts a rollout. A checksum in the pod template stands in for it. */
export function withEnvChecksum(object: RawObject): RawObject {
  if (!ROLLED_OUT.has(object.kind)) return object;
  const values = containersOf(object).flatMap((container) => [
    ...listAt(container, 'env'),
    ...listAt(container, 'envFrom'),
  ]);
  const path = ['spec', 'template', 'metadata', 'annotations', CHECKSUM_ANNOTATION];
  return values.length > 0 ? withValue(object, path, checksumOf(JSON.stringify(values))) : object;
}

function withoutData(object: RawObject): RawObject {
  const { apiVersion, kind, metadata, data } = object;
  const name = textAt(metadata, 'name');
  if (kind === 'Secret') return { apiVersion, kind, metadata: { name } };
  if (kind !== 'ConfigMap' || name === PRIORITY_EXPANDER) return object;
  const kept = Object.entries(isFields(data) ? data : {}).filter(
    ([, text]) => typeof text === 'string' && KUEUE_CONFIGURATION.test(text),
  );
  return { apiVersion, kind, metadata: { name }, data: Object.fromEntries(kept) };
}
