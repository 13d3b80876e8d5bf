import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { matchesSelector } from '../cluster/selectors.ts';
import type { DaemonSet, Deployment, ReplicaSet, StatefulSet } from '../model/apps.ts';
import type { CronJob, Job } from '../model/batch.ts';
import type { DistributedJob, LeaderWorkerSet } from '../model/distributed.ts';
import type { Manifest } from '../model/meta.ts';
import { Adoption } from './adoption.ts';
import { DaemonSetReconciler } from './apps/daemon-set.ts';
import { DeploymentReconciler } from './apps/deployment.ts';
import { ReplicaSetReconciler } from './apps/replica-set.ts';
import type { ServiceController } from './apps/service-controller.ts';
import { StatefulSetReconciler } from './apps/stateful-set.ts';
import { ControlLoop } from './control-loop.ts';
import { DistributedJobReconciler, SharedPodSets } from './distributed/distributed-job.ts';
import { DISTRIBUTED_KINDS } from './distributed/layouts.ts';
import { LeaderWorkerSetReconciler } from './distributed/leader-worker-set.ts';
import { CronJobReconciler, checkSchedule } from './job/cron-job.ts';
import { JobReconciler } from './job/job.ts';
import { JobPlans } from './job/job-plan.ts';
import { installNamespaceController } from './namespace.ts';
import { PodLinks } from './pod-links.ts';
import type { Loop, Reconciler } from './reconciler.ts';
import type { Reconcilers } from './reconcilers.ts';

type ReconcilerClass<Type extends Manifest, Of> = new (object: ApiObject<Type>, loop: Loop) => Of;

/** The controllers of all the kinds that make pods, and who adopts whom. */
export class WorkloadControllers {
  readonly daemonSets: Reconcilers<DaemonSetReconciler>;
  readonly #cluster: Cluster;
  readonly #links: PodLinks;
  readonly #adoption: Adoption;
  readonly #byKind = new Map<string, Pick<Reconcilers<Reconciler>, 'get'>>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.#links = new PodLinks(cluster.pods);
    this.#adoption = new Adoption(cluster);
    this.#installJobs();
    this.#installDeployments();
    this.#installService<StatefulSet, StatefulSetReconciler>('StatefulSet', StatefulSetReconciler);
    this.#installService<LeaderWorkerSet, LeaderWorkerSetReconciler>('LeaderWorkerSet', LeaderWorkerSetReconciler);
    this.daemonSets = this.#installService<DaemonSet, DaemonSetReconciler>('DaemonSet', DaemonSetReconciler);
    const nodeChanged = (node: number) => {
      for (const daemonSet of this.daemonSets.values()) daemonSet.nodeChanged(node);
    };
    cluster.watch({
      nodeAdded: nodeChanged,
      nodeUpdated: nodeChanged,
      nodeRemoved: (node) => {
        for (const daemonSet of this.daemonSets.values()) daemonSet.nodeRemoved(node);
      },
    });
    installNamespaceController(cluster);
  }

  reconcilerOf(object: ApiObject): Reconciler | undefined {
    return this.#byKind.get(object.kind)?.get(object);
  }

  #install<Type extends Manifest, Of extends Reconciler<Type>>(
    kind: string,
    reconcilerOf: (object: ApiObject<Type>, loop: Loop) => Of,
  ): Reconcilers<Of> {
    const { reconcilers } = new ControlLoop(this.#cluster, this.#links, kind, reconcilerOf);
    this.#byKind.set(kind, reconcilers);
    return reconcilers;
  }

  #installService<Type extends Manifest, Of extends ServiceController<Type>>(
    kind: string,
    Class: ReconcilerClass<Type, Of>,
  ): Reconcilers<Of> {
    return this.#install<Type, Of>(kind, (object, loop) => {
      const owner = new Class(object, loop);
      this.#adoption.add(owner);
      return owner;
    });
  }

  #installJobs(): void {
    const { templates, jobKinds, webhooks, world } = this.#cluster;
    webhooks.push({ validateObject: (manifest) => checkSchedule(world.scenario, manifest) });
    const plans = new JobPlans(templates);
    const podSets = new SharedPodSets(templates);
    const cronJobs = this.#install<CronJob, CronJobReconciler>(
      'CronJob',
      (object, loop) => new CronJobReconciler(object, loop),
    );
    this.#install<Job, JobReconciler>('Job', (object, loop) => {
      const job = new JobReconciler(object, loop, plans);
      if (object.owner) cronJobs.get(object.owner)?.adopt(job);
      return job;
    });
    for (const kind of ['Job', ...DISTRIBUTED_KINDS]) jobKinds.add(kind);
    for (const kind of DISTRIBUTED_KINDS)
      this.#install<DistributedJob, DistributedJobReconciler>(
        kind,
        (object, loop) => new DistributedJobReconciler(object, loop, podSets),
      );
  }

  #installDeployments(): void {
    const { objects } = this.#cluster;
    const replicaSets = this.#installService<ReplicaSet, ReplicaSetReconciler>('ReplicaSet', ReplicaSetReconciler);
    const deployments = this.#install<Deployment, DeploymentReconciler>(
      'Deployment',
      (object, loop) => new DeploymentReconciler(object, loop),
    );
    /** Those that may have no Deployment: they came without one, or theirs was deleted. */
    const loose = new Set<ReplicaSetReconciler>();
    const offer = (replicaSet: ReplicaSetReconciler, deployment: DeploymentReconciler) => {
      const { namespace, labels, manifest, isDeleted } = replicaSet.object;
      const { object } = deployment;
      const isFree = !replicaSet.parent && !manifest.metadata.ownerReferences?.length;
      if (
        isFree &&
        !isDeleted &&
        namespace === object.namespace &&
        matchesSelector(object.manifest.spec.selector, labels)
      )
        deployment.adopt(replicaSet);
      if (isDeleted || replicaSet.object.owner?.isDeleted === false) loose.delete(replicaSet);
    };
    objects.of<ReplicaSet>('ReplicaSet').watch({
      added: (object) => {
        const replicaSet = replicaSets.get(object);
        if (!replicaSet) return;
        if (object.owner) deployments.get(object.owner)?.adopt(replicaSet);
        else if (loose.add(replicaSet)) for (const deployment of deployments.values()) offer(replicaSet, deployment);
      },
    });
    objects.of<Deployment>('Deployment').watch({
      added: (object) => {
        const deployment = deployments.get(object);
        if (deployment) for (const replicaSet of loose) offer(replicaSet, deployment);
      },
      deleted: (object, propagation) => {
        if (propagation === 'orphan')
          for (const set of replicaSets.values()) if (set.object.owner === object) loose.add(set);
      },
    });
  }
}
