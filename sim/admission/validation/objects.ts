import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from '../../model/apps.ts';
import type { CronJob, Job } from '../../model/batch.ts';
import type { Draws } from '../../model/draws.ts';
import type { Manifest } from '../../model/meta.ts';
import type { LimitRange, PriorityClass, ResourceQuota, RuntimeClass } from '../../model/policy.ts';
import { Checks } from '../checks.ts';
import { checkLabels, checkSubdomain } from './meta.ts';

interface Kinds {
  CronJob: CronJob;
  DaemonSet: DaemonSet;
  Deployment: Deployment;
  Job: Job;
  LimitRange: LimitRange;
  PriorityClass: PriorityClass;
  ReplicaSet: ReplicaSet;
  ResourceQuota: ResourceQuota;
  RuntimeClass: RuntimeClass;
  StatefulSet: StatefulSet;
}

export function isKind<Kind extends keyof Kinds>(manifest: Manifest, kind: Kind): manifest is Kinds[Kind] {
  return manifest.kind === kind;
}

export function checkManifest(manifest: Manifest): Checks {
  const checks = new Checks();
  checkSubdomain(checks, 'metadata.name', manifest.metadata.name);
  checkLabels(checks, 'metadata.labels', manifest.metadata.labels);
  return checks;
}

export function checkUpdate(_manifest: Manifest, _previous: Manifest, _draws: Draws): Checks {
  return new Checks();
}
