import {
  type DistributedJob,
  type JobSet,
  type RayClusterSpec,
  type RayJob,
  TRAINING_JOBS,
  type TrainingJob,
} from '../../model/distributed.ts';
import { type Draws, numberOf } from '../../model/draws.ts';
import type { Labels, Manifest } from '../../model/meta.ts';
import type { PodSpec, PodTemplateSpec } from '../../model/pod.ts';
import type { RunPolicy } from '../job/batch-controller.ts';
import { COMPLETION_INDEX } from '../job/job.ts';
import { DEFAULT_BACKOFF_LIMIT } from '../job/job-plan.ts';

/** One pod set of a distributed job. Its pods are numbered from 0. */
export interface Role {
  name: string;
  template: PodTemplateSpec;
  /** How many pods run at once. */
  count: number;
  /** How many must succeed, if not `count`. */
  completions?: number;
  /** The job succeeds when its leading roles do. */
  leads: boolean;
  /** Where its pods run as Jobs of `size` pods each, so that any pod lost is a failure to back off from. */
  jobs?: { size: number; backoffLimit: number };
  /** Whether a pod that was killed by a signal is started again. */
  retriesSignals?: boolean;
  labels(job: string, index: number): Labels;
}

export interface Layout {
  /** In the order of Kueue's pod sets. */
  roles: Role[];
  runPolicy: RunPolicy & { backoffLimit?: number | undefined };
  /** How often all the pods start over after a failure. */
  maxRestarts?: number | undefined;
  succeedsWithAny?: boolean;
}

const RAY_SUBMITTER: PodTemplateSpec = {
  spec: {
    restartPolicy: 'Never',
    containers: [
      {
        name: 'ray-job-submitter',
        image: 'ray',
        resources: { requests: { cpu: '500m', memory: '200Mi' }, limits: { cpu: '1', memory: '1Gi' } },
      },
    ],
  },
};

function restarting(template: PodTemplateSpec, restartPolicy: PodSpec['restartPolicy']): PodTemplateSpec {
  return { ...template, spec: { ...template.spec, restartPolicy } };
}

function jobSetLayout({ spec }: JobSet, draws: Draws): Layout {
  const targets = spec.successPolicy?.targetReplicatedJobs ?? [];
  const roles = spec.replicatedJobs.map(({ name, replicas = 1, template: job }): Role => {
    const { parallelism = 1, completions = parallelism, backoffLimit = DEFAULT_BACKOFF_LIMIT, template } = job.spec;
    const size = Math.min(numberOf(parallelism, draws), numberOf(completions, draws));
    const jobs = numberOf(replicas, draws);
    const annotations = { ...job.metadata?.annotations, ...template.metadata?.annotations };
    return {
      name,
      template: restarting(
        { ...template, metadata: { ...template.metadata, annotations } },
        template.spec.restartPolicy ?? 'OnFailure',
      ),
      count: jobs * size,
      completions: jobs * numberOf(completions, draws),
      leads: targets.length === 0 || targets.includes(name),
      jobs: { size, backoffLimit },
      labels: (jobSet, index) => ({
        'jobset.sigs.k8s.io/jobset-name': jobSet,
        'jobset.sigs.k8s.io/replicatedjob-name': name,
        'jobset.sigs.k8s.io/job-index': String(Math.floor(index / size) % jobs),
        [COMPLETION_INDEX]: String(Math.floor(index / (jobs * size)) * size + (index % size)),
      }),
    };
  });
  const succeedsWithAny = spec.successPolicy?.operator === 'Any';
  return { roles, runPolicy: spec, maxRestarts: spec.failurePolicy?.maxRestarts, succeedsWithAny };
}

function trainingLayout({ kind, spec }: TrainingJob, draws: Draws): Layout {
  const { field, roles: order } = TRAINING_JOBS[kind];
  const { runPolicy = {} } = spec;
  const stated = Object.entries(spec[field] ?? {});
  const roles = order.flatMap((role): Role[] => {
    const name = role.toLowerCase();
    const [, replica] = stated.find(([key]) => key.toLowerCase() === name) ?? [];
    if (!replica) return [];
    const restartsByDefault = role === 'Launcher' || kind === 'PyTorchJob' || kind === 'PaddleJob';
    const { replicas = 1, restartPolicy = restartsByDefault ? 'OnFailure' : 'Never', template } = replica;
    return [
      {
        name,
        template: restarting(template, restartPolicy === 'ExitCode' ? 'Never' : restartPolicy),
        count: numberOf(replicas, draws),
        leads: role === 'Launcher' || role === 'Chief' || role === 'Master',
        jobs:
          role === 'Launcher' ? { size: 1, backoffLimit: runPolicy.backoffLimit ?? DEFAULT_BACKOFF_LIMIT } : undefined,
        retriesSignals: restartPolicy === 'ExitCode',
        labels: (job, index) => ({
          'training.kubeflow.org/job-name': job,
          [kind === 'MPIJob' ? 'training.kubeflow.org/job-role' : 'training.kubeflow.org/replica-type']: name,
          'training.kubeflow.org/replica-index': String(index),
        }),
      },
    ];
  });
  return { roles, runPolicy };
}

function rayRoles({ headGroupSpec, workerGroupSpecs = [] }: RayClusterSpec, draws: Draws): Role[] {
  const labels = (type: string, group: string) => (cluster: string) => ({
    'ray.io/cluster': cluster,
    'ray.io/node-type': type,
    'ray.io/group': group,
  });
  return [
    { name: 'head', template: headGroupSpec.template, count: 1, leads: true, labels: labels('head', 'headgroup') },
    ...workerGroupSpecs.map(({ groupName, replicas = 1, numOfHosts = 1, template }) => ({
      name: groupName.toLowerCase(),
      template,
      count: numberOf(replicas, draws) * Math.max(1, numOfHosts),
      leads: false,
      labels: labels('worker', groupName),
    })),
  ];
}

function rayJobLayout({ spec }: RayJob, draws: Draws): Layout {
  const roles = rayRoles(spec.rayClusterSpec, draws);
  const template = spec.submitterPodTemplate ?? RAY_SUBMITTER;
  if ((spec.submissionMode ?? 'K8sJobMode') === 'K8sJobMode')
    roles.push({
      name: 'submitter',
      template,
      count: 1,
      leads: true,
      labels: (job) => ({ 'batch.kubernetes.io/job-name': job }),
    });
  const { suspend, activeDeadlineSeconds, managedBy, backoffLimit } = spec;
  return {
    roles,
    runPolicy: { suspend, activeDeadlineSeconds, managedBy },
    maxRestarts: backoffLimit,
    succeedsWithAny: true,
  };
}

export const DISTRIBUTED_KINDS = ['JobSet', 'RayJob', 'RayCluster', ...Object.keys(TRAINING_JOBS)];

export function isDistributed(manifest: Manifest): manifest is DistributedJob {
  return DISTRIBUTED_KINDS.includes(manifest.kind);
}

/** The one table of distributed jobs: a new kind needs a case here, and its manifest's type and schema. */
export function layoutOf(manifest: DistributedJob, draws: Draws): Layout {
  switch (manifest.kind) {
    case 'JobSet':
      return jobSetLayout(manifest, draws);
    case 'RayJob':
      return rayJobLayout(manifest, draws);
    case 'RayCluster':
      return { roles: rayRoles(manifest.spec, draws), runPolicy: manifest.spec };
    default:
      return trainingLayout(manifest, draws);
  }
}
