import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { BatchJob } from '../../sim/cluster/batch-job.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import { timestampOf } from '../../sim/cluster/timestamps.ts';
import { withDraws } from '../../sim/model/draws.ts';
import type { Manifest, OwnerReference } from '../../sim/model/meta.ts';
import { fieldOf } from './fields.ts';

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
  const live = {
    status: cluster.objects.of(object.kind).statusOf(object),
    ...(batchJob && { spec: jobSpec(manifest, batchJob) }),
  };
  return { ...manifest, metadata, ...live };
}

/** Kueue suspends and resumes a job without touching its manifest, which many jobs may share. */
function jobSpec(manifest: Manifest, { isSuspended: suspend }: BatchJob): object {
  const spec = Object(fieldOf(manifest, 'spec'));
  const isKubeflow = manifest.apiVersion.startsWith('kubeflow.org/');
  return isKubeflow ? { ...spec, runPolicy: { ...spec.runPolicy, suspend } } : { ...spec, suspend };
}
