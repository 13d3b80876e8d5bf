import { limitsOf } from '../../sim/admission/limit-range.ts';
import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { BatchJob } from '../../sim/cluster/batch-job.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import { withDraws } from '../../sim/model/draws.ts';
import { isKind } from '../../sim/model/kinds.ts';
import type { Manifest, OwnerReference } from '../../sim/model/meta.ts';
import type { LimitRange } from '../../sim/model/policy.ts';
import { fieldOf } from './fields.ts';

const REPLICATED_KINDS = ['Deployment', 'ReplicaSet', 'StatefulSet', 'LeaderWorkerSet'];

export function ownerReferenceTo({ manifest, kind, name, uid }: ApiObject): OwnerReference {
  return { apiVersion: manifest.apiVersion, kind, name, uid, controller: true };
}

/** A stored object as the API would return it, with the status that its controllers give it. */
export function storedObject(cluster: Cluster, object: ApiObject, batchJob: BatchJob | undefined): Manifest {
  const manifest = object.draws.length > 0 ? withDraws(object.manifest, object.draws) : object.manifest;
  const metadata = {
    ...manifest.metadata,
    name: object.name,
    uid: object.uid,
    creationTimestamp: manifest.metadata.creationTimestamp ?? timestampOf(cluster, object.createdAt),
    ownerReferences: object.owner ? [ownerReferenceTo(object.owner)] : manifest.metadata.ownerReferences,
  };
  const live = { spec: specOf(manifest, batchJob), status: cluster.objects.of(object.kind).statusOf(object) };
  return { ...manifest, metadata, ...live };
}

/** Defaults, and what Kueue does to a job, are not written to manifests, which many objects may share. */
function specOf(manifest: Manifest, batchJob: BatchJob | undefined): unknown {
  const spec = fieldOf(manifest, 'spec');
  if (typeof spec !== 'object') return spec;
  if (isKind(manifest, 'LimitRange')) return { limits: defaultedLimits(manifest) };
  if (REPLICATED_KINDS.includes(manifest.kind)) return { replicas: 1, ...spec };
  if (!batchJob) return spec;
  const suspend = batchJob.isSuspended;
  if (!manifest.apiVersion.startsWith('kubeflow.org/')) return { ...spec, ...batchJob.liveSpec, suspend };
  return { ...spec, runPolicy: { ...Object(fieldOf(spec, 'runPolicy')), suspend } };
}

function defaultedLimits(limitRange: LimitRange): object[] {
  return limitsOf(limitRange).map(({ type, ...lists }) => {
    const stated = Object.entries(lists).filter(([, amounts]) => amounts.size > 0);
    const written = stated.map(([field, amounts]) => [
      field,
      Object.fromEntries([...amounts].map(([name, one]) => [name, one.text()])),
    ]);
    return { type, ...Object.fromEntries(written) };
  });
}
