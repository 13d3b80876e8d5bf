import { isKind } from '../../model/kinds.ts';
import type { Manifest } from '../../model/meta.ts';
import { Checks } from '../checks.ts';
import { checkDaemonSet, checkDeployment, checkPodController, checkStatefulSet } from './apps.ts';
import { checkCronJob, checkJob } from './batch.ts';
import { checkLabels, checkSubdomain } from './meta.ts';
import {
  checkDisruptionBudget,
  checkLimitRange,
  checkNode,
  checkPriorityClass,
  checkResourceQuota,
  checkRuntimeClass,
} from './policies.ts';

/** A Pod's spec is checked later, once it has its defaults. Metadata that an update leaves alone is not. */
export function checkManifest(manifest: Manifest, previous?: Manifest): Checks {
  const checks = new Checks();
  if (manifest.metadata !== previous?.metadata) {
    checkSubdomain(checks, 'metadata.name', manifest.metadata.name);
    checkLabels(checks, 'metadata.labels', manifest.metadata.labels);
  }
  if (isKind(manifest, 'Job')) checkJob(checks, manifest);
  if (isKind(manifest, 'CronJob')) checkCronJob(checks, manifest);
  if (isKind(manifest, 'Deployment')) checkDeployment(checks, manifest);
  if (isKind(manifest, 'ReplicaSet')) checkPodController(checks, manifest);
  if (isKind(manifest, 'StatefulSet')) checkStatefulSet(checks, manifest);
  if (isKind(manifest, 'DaemonSet')) checkDaemonSet(checks, manifest);
  if (isKind(manifest, 'LimitRange')) checkLimitRange(checks, manifest);
  if (isKind(manifest, 'ResourceQuota')) checkResourceQuota(checks, manifest);
  if (isKind(manifest, 'PriorityClass')) checkPriorityClass(checks, manifest);
  if (isKind(manifest, 'RuntimeClass')) checkRuntimeClass(checks, manifest);
  if (isKind(manifest, 'PodDisruptionBudget')) checkDisruptionBudget(checks, manifest);
  if (isKind(manifest, 'Node')) checkNode(checks, manifest);
  return checks;
}
