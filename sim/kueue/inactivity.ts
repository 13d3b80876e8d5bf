import type { ClusterQueue, Inactivity } from './cluster-queue.ts';
import { MULTIKUEUE_CONTROLLER } from './extensions.ts';
import type { Kueue } from './kueue.ts';

/** Why a ClusterQueue cannot admit, in the words of its `Active` condition. Its layout and checks must be current. */
export function inactivityOf(queue: ClusterQueue, { queues, checks, cluster }: Kueue): Inactivity | undefined {
  if (queue.isTerminating)
    return { reason: 'Terminating', message: "Can't admit new workloads; clusterQueue is terminating" };
  const faults: Inactivity[] = [];
  const list = (reason: string, message: string, names: readonly string[]) => {
    if (names.length > 0) faults.push({ reason, message: `${message}: ${names.join(',')}` });
  };
  const flavorNames = (queue.spec.resourceGroups ?? []).flatMap(({ flavors }) => flavors.map(({ name }) => name));
  const checkNames = (queue.spec.admissionChecksStrategy?.admissionChecks ?? []).map(({ name }) => name).sort();
  const named = (rules: typeof queue.checks) => rules.map(({ check }) => check.metadata.name).sort();
  const multiKueue = queue.checks.filter(({ check }) => check.spec.controllerName === MULTIKUEUE_CONTROLLER);

  if (queue.stopPolicy !== 'None') faults.push({ reason: 'Stopped', message: 'is stopped' });
  list(
    'FlavorNotFound',
    'references missing ResourceFlavor(s)',
    flavorNames.filter((name) => !queues.flavors.has(name)),
  );
  list(
    'AdmissionCheckNotFound',
    'references missing AdmissionCheck(s)',
    checkNames.filter((name) => !queues.admissionChecks.has(name)),
  );
  list(
    'AdmissionCheckInactive',
    'references inactive AdmissionCheck(s)',
    named(queue.checks.filter(({ check }) => checks.problemOf(check))),
  );
  if (multiKueue.length > 1)
    list(
      'MultipleMultiKueueAdmissionChecks',
      'Cannot use multiple MultiKueue AdmissionChecks on the same ClusterQueue, found',
      named(multiKueue),
    );
  list(
    'MultiKueueAdmissionCheckAppliedPerFlavor',
    'Cannot specify MultiKueue AdmissionCheck per flavor, found',
    named(multiKueue.filter(({ onFlavors }) => onFlavors)),
  );
  for (const name of multiKueue.length > 0 ? [] : flavorNames) {
    const topology = queues.flavors.get(name)?.spec?.topologyName;
    if (topology && !cluster.objects.of('Topology').get(topology))
      faults.push({
        reason: 'TopologyNotFound',
        message: `there is no Topology "${topology}" for TAS flavor "${name}"`,
      });
  }
  if (queue.spec.cohortName && !queue.parent)
    faults.push({ reason: 'CohortCycle', message: `cohort ${queue.spec.cohortName} has a cycle` });
  if (faults.length === 0) return undefined;
  return {
    reason: faults[0].reason,
    message: `Can't admit new workloads: ${faults.map(({ message }) => message).join(', ')}.`,
  };
}
