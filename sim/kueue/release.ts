import type { FlavorFungibility } from '../model/kueue.ts';

/** What is particular to the simulated release: its feature gates, and the faults that later releases may fix. */
export const RELEASE = {
  version: '0.15.2',
  /** Each value of `flavorFungibility.preference` does what the other's name says. */
  swapsFlavorPreference: true,
  /** A container with only a limit is charged the LimitRange's `defaultRequest`, although its pod requests the limit. */
  chargesDefaultRequestBeforeLimit: true,
  /** `backoffMaxSeconds` does not cap the first wait. */
  sparesFirstBackoffFromCap: true,
  /** A leader seems to displace no worker in a domain with a node that it does not fit, and may be sent where it has no room. */
  miscountsLeaders: true,
  /** A node with more assigned than it has counts as negative room. */
  countsOverdrawnRoom: true,
  /** A node that is not Ready is watched only until it has failed for some workload. */
  watchesFailedNodeOnce: true,
  /** A failed node is looked up by its name, although assignments hold its hostname label. */
  takesNodeNameForHostname: true,
  /** A replacement for a node of the rack `r1` may be in `r10`. */
  matchesDomainsByPrefix: true,
} as const;

/** The gates that the simulation follows either way. */
const SIMULATED_GATES = {
  AdmissionFairSharing: true,
  FlavorFungibility: true,
  FlavorFungibilityImplicitPreferenceDefault: false,
  LendingLimit: true,
  LocalQueueDefaulting: true,
  ObjectRetentionPolicies: true,
  PartialAdmission: true,
  PrioritySortingWithinCohort: true,
  ReclaimablePods: true,
  TASFailedNodeReplacement: true,
  TASProfileLeastFreeCapacity: false,
  TASProfileMixed: true,
};

/** The gates that are simulated only as they ship. */
const FIXED_GATES = {
  ConfigurableResourceTransformations: true,
  DynamicResourceAllocation: false,
  ElasticJobsViaWorkloadSlices: false,
  FailureRecoveryPolicy: false,
  HierarchicalCohorts: true,
  ManagedJobsNamespaceSelectorAlwaysRespected: true,
  MultiKueue: true,
  MultiKueueBatchJobWithManagedBy: true,
  TASBalancedPlacement: false,
  TASFailedNodeReplacementFailFast: true,
  TASReplaceNodeOnPodTermination: true,
  TopologyAwareScheduling: true,
};

/** The gates that have no bearing on scheduling. */
const BYSTANDER_GATES = [
  'LocalQueueMetrics',
  'MultiKueueAdaptersForCustomJobs',
  'MultiKueueAllowInsecureKubeconfigs',
  'MultiKueueClusterProfile',
  'PropagateBatchJobLabelsToWorkload',
  'SanitizePodSets',
  'VisibilityOnDemand',
  'WorkloadRequestUseMergePatch',
];

export type FeatureGate = keyof typeof SIMULATED_GATES | keyof typeof FIXED_GATES;
type Gates = Readonly<Record<string, boolean>>;

export function featureGatesOf(stated: Gates | undefined): Readonly<Record<FeatureGate, boolean>> {
  return { ...SIMULATED_GATES, ...stated, ...FIXED_GATES };
}

/** Those that are unknown to this release, or set in a way that is not simulated. */
export function unsupportedFeatureGates(stated: Gates): string[] {
  const fixed = new Map(Object.entries(FIXED_GATES));
  return Object.keys(stated).filter(
    (name) =>
      !Object.hasOwn(SIMULATED_GATES, name) && !BYSTANDER_GATES.includes(name) && fixed.get(name) !== stated[name],
  );
}

/** Whether a flavor that needs preemption is chosen over one that needs borrowing. */
export function avoidsBorrowingFirst({ preference, whenCanBorrow }: FlavorFungibility, isImplicit: boolean): boolean {
  if (!preference) return isImplicit && whenCanBorrow === 'TryNextFlavor';
  return (preference === 'PreemptionOverBorrowing') !== RELEASE.swapsFlavorPreference;
}

/** Seconds before retry number `count`, from 1. A cap of 0 is none. */
export function backoffSeconds(count: number, base: number, cap: number): number {
  if (count === 1 && RELEASE.sparesFirstBackoffFromCap) return base;
  return Math.min(base * (1 << Math.min(count - 1, 30)), cap || 2 ** 31);
}
