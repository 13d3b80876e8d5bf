import { matchesSelector } from '../cluster/selectors.ts';
import type {
  AdmissionCheck,
  ClusterQueueManifest,
  CohortManifest,
  LocalQueueManifest,
  ResourceFlavor,
} from '../model/kueue.ts';
import type { Manifest } from '../model/meta.ts';
import { growBranches } from './branch.ts';
import { type CheckRule, ClusterQueue } from './cluster-queue.ts';
import { CohortTree } from './cohort-tree.ts';
import { Consumption } from './consumption.ts';
import { cohortsOf, linkQuotas, topDown } from './hierarchy.ts';
import { inactivityOf } from './inactivity.ts';
import type { Kueue } from './kueue.ts';
import { Layout } from './layout.ts';
import { LocalQueue } from './local-queue.ts';
import { type Cohort, FlavorResourceIds, type QuotaNode, weightOf } from './quota-node.ts';

/** The queues, flavors and cohorts in force. They follow the stored objects at each `rebuild`. */
export class Queues {
  readonly clusterQueues = new Map<string, ClusterQueue>();
  cohorts = new Map<string, Cohort>();
  trees: readonly CohortTree[] = [];
  topologyTrees: readonly CohortTree[] = [];
  /** A finalizer keeps one that is deleted for as long as a ClusterQueue names it. */
  flavors = new Map<string, ResourceFlavor>();
  admissionChecks = new Map<string, AdmissionCheck>();
  /** The trees in which the last `rebuild` found a new or changed queue or cohort. One that a queue left is not among them. */
  changedTrees = new Set<CohortTree>();
  readonly ids = new FlavorResourceIds();
  readonly #kueue: Kueue;
  readonly #changed = new Set<QuotaNode>();
  readonly #seen = new WeakSet<Manifest>();
  readonly #versions = { last: 0 };
  /** By namespace, then by name. */
  #localQueues = new Map<string, Map<string, LocalQueue>>();

  constructor(kueue: Kueue) {
    this.#kueue = kueue;
  }

  localQueue(namespace: string, name: string): LocalQueue | undefined {
    return this.#localQueues.get(namespace)?.get(name);
  }

  /**
   * Returns whether any LocalQueue went or `isRerouted`. `chargeVersion` changes with whatever else decides what a
   * workload is charged or where it may go.
   */
  rebuild(chargeVersion: number): boolean {
    for (const tree of this.trees) tree.disperse();
    this.#readClusterQueues();
    const queues = [...this.clusterQueues.values()];
    const specs = queues.map(({ spec }) => spec);
    const flavors = specs.flatMap(({ resourceGroups = [] }) => resourceGroups.flatMap((group) => group.flavors));
    const checks = specs.flatMap(({ admissionChecksStrategy }) => admissionChecksStrategy?.admissionChecks ?? []);
    this.flavors = this.#storedOrInUse('ResourceFlavor', this.flavors, flavors);
    this.admissionChecks = this.#storedOrInUse('AdmissionCheck', this.admissionChecks, checks);
    const cohorts = this.#arrangeCohorts(queues);
    for (const queue of queues) this.#configure(queue, chargeVersion);
    linkQuotas(cohorts, queues);
    growBranches(cohorts, queues);
    this.#plantTrees(cohorts, queues);
    const listed = () => [...this.#localQueues.values()].flatMap((byName) => [...byName.values()]);
    const before = listed().length;
    this.#readLocalQueues();
    const after = listed();
    return after.length !== before || after.some(({ isRerouted }) => isRerouted);
  }

  #stored<Type extends Manifest>(kind: string): Type[] {
    return this.#kueue.cluster.objects.of<Type>(kind).all.map(({ manifest }) => manifest);
  }

  #storedOrInUse<Type extends Manifest>(
    kind: string,
    before: Map<string, Type>,
    uses: readonly { name: string }[],
  ): Map<string, Type> {
    const inUse = uses.flatMap(({ name }) => before.get(name) ?? []);
    return new Map([...inUse, ...this.#stored<Type>(kind)].map((manifest) => [manifest.metadata.name, manifest]));
  }

  #readClusterQueues(): void {
    for (const queue of this.clusterQueues.values()) queue.isTerminating = true;
    for (const manifest of this.#stored<ClusterQueueManifest>('ClusterQueue')) {
      const { name } = manifest.metadata;
      const queue = this.clusterQueues.get(name) ?? new ClusterQueue(name, new CohortTree(this.#versions), this.#kueue);
      this.clusterQueues.set(name, queue);
      queue.isTerminating = false;
      queue.setPolicies(manifest.spec ?? {}, this.#kueue);
      this.#setQuotas(queue, manifest);
    }
    for (const { name, isTerminating, holders } of this.clusterQueues.values())
      if (isTerminating && holders.size === 0) this.clusterQueues.delete(name);
  }

  #setQuotas(node: QuotaNode, manifest: ClusterQueueManifest | CohortManifest): void {
    node.setQuotas(manifest.spec?.resourceGroups ?? [], this.ids, this.#kueue.gates.LendingLimit);
    if (!this.#seen.has(manifest)) this.#changed.add(node);
    this.#seen.add(manifest);
  }

  #arrangeCohorts(queues: readonly ClusterQueue[]): Cohort[] {
    const all = cohortsOf(
      this.#stored<CohortManifest>('Cohort'),
      queues.flatMap(({ spec }) => spec.cohortName || []),
      (cohort, manifest) => this.#setQuotas(cohort, manifest),
    );
    const cohorts = topDown(all.values());
    this.cohorts = new Map(cohorts.map((cohort) => [cohort.name, cohort]));
    for (const queue of queues) queue.parent = this.cohorts.get(queue.spec.cohortName ?? '');
    return cohorts;
  }

  #configure(queue: ClusterQueue, chargeVersion: number): void {
    const { resources } = this.#kueue.cluster;
    const groups = (queue.spec.resourceGroups ?? []).map(({ coveredResources, flavors }) => ({
      resources: coveredResources.map((name) => resources.idOf(name)),
      flavors: flavors.flatMap(({ name }) => {
        const flavor = this.flavors.get(name);
        const quotas = coveredResources.map((resource) => queue.quotaOf(name, resource, this.ids.of(name, resource)));
        return flavor ? [{ flavor, quotas }] : [];
      }),
    }));
    queue.checks = this.#checksOf(queue);
    queue.inactivity = inactivityOf(queue, this.#kueue);
    // A change of amounts alone leaves the line, and all that is known about it, as it is.
    const routing = JSON.stringify([
      [
        chargeVersion,
        queue.isActive,
        queue.isTerminating,
        queue.isStrict,
        queue.ordersByUsage,
        queue.stopPolicy,
        queue.checks,
      ],
      groups.map((group) => [group.resources, group.flavors.map(({ flavor }) => [flavor.metadata.name, flavor.spec])]),
    ]);
    if (routing === queue.routing) return;
    queue.layout = new Layout(queue, resources, groups, this.#kueue.topologies);
    queue.routing = routing;
    this.#changed.add(queue);
  }

  #checksOf({ spec }: ClusterQueue): CheckRule[] {
    const flavors = (spec.resourceGroups ?? []).flatMap((group) => group.flavors);
    return (spec.admissionChecksStrategy?.admissionChecks ?? []).flatMap(({ name, onFlavors = [] }) => {
      const check = this.admissionChecks.get(name);
      const isForAll = onFlavors.length === 0 || flavors.every((flavor) => onFlavors.includes(flavor.name));
      return check ? [{ check, onFlavors: isForAll ? undefined : onFlavors }] : [];
    });
  }

  #plantTrees(cohortsTopDown: readonly Cohort[], queues: readonly ClusterQueue[]): void {
    const trees = new Map<QuotaNode | undefined, CohortTree>();
    const treeBelow = (parent: Cohort | undefined) => trees.get(parent) ?? new CohortTree(this.#versions);
    for (const cohort of cohortsTopDown) trees.set(cohort, treeBelow(cohort.parent));
    for (const queue of queues) {
      const tree = treeBelow(queue.parent);
      queue.tree = tree;
      trees.set(queue, tree);
      tree.hasTopology ||= queue.layout.hasTopology;
      tree.evictedHolders += queue.holders.evicted.size;
      tree.comparesPriorities ||= queue.reclaimWithinCohort === 'LowerPriority' || queue.borrowsWithinCohort;
      if (queue.pending.size > 0) tree.list(queue);
    }
    for (const { tree, holders } of queues)
      for (const { priority, size } of holders.tiers) tree.countHolder(priority, size);
    this.trees = [...new Set(queues.map(({ tree }) => tree))];
    this.changedTrees = new Set([...this.#changed].flatMap((node) => trees.get(node) ?? []));
    this.#changed.clear();
    this.topologyTrees = this.trees.filter(({ hasTopology }) => hasTopology);
  }

  #readLocalQueues(): void {
    const { cluster, admissionFairSharing } = this.#kueue;
    const all = new Map<string, Map<string, LocalQueue>>();
    for (const { metadata, spec = {} } of this.#stored<LocalQueueManifest>('LocalQueue')) {
      const { namespace = '', name } = metadata;
      const queue = this.localQueue(namespace, name) ?? new LocalQueue(namespace, name);
      all.set(namespace, (all.get(namespace) ?? new Map()).set(name, queue));
      const before = queue.clusterQueue;
      queue.clusterQueueName = spec.clusterQueue ?? '';
      queue.clusterQueue = this.clusterQueues.get(queue.clusterQueueName);
      queue.stopPolicy = spec.stopPolicy ?? 'None';
      queue.isSelected = matchesSelector(
        queue.clusterQueue?.spec.namespaceSelector,
        cluster.objects.namespaceLabels(namespace),
      );
      if (admissionFairSharing) {
        queue.consumption ??= new Consumption(cluster.engine, admissionFairSharing);
        queue.consumption.weight = weightOf(spec.fairSharing);
      }
      const routing = `${queue.stopPolicy} ${queue.isSelected} ${queue.clusterQueue?.routing}`;
      queue.isRerouted = routing !== queue.routing || before !== queue.clusterQueue;
      queue.routing = routing;
    }
    this.#localQueues = all;
  }
}
