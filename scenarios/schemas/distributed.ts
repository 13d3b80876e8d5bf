import { z } from 'zod';
import { TRAINING_JOBS, type TrainingKind } from '../../sim/model/distributed.ts';
import { valueAt } from '../../sim/model/fields.ts';
import { jobTemplate } from './controllers.ts';
import {
  count,
  fields,
  flag,
  intOrPercent,
  listOf,
  oneOf,
  optionalInteger,
  optionalText,
  optionalTexts,
  text,
  unsupported,
} from './fields.ts';
import { conditions, manifest } from './meta.ts';
import { podTemplate } from './pod.ts';

// The kinds of operators whose pods come in several roles.

function resource(spec: z.ZodType) {
  return manifest({ spec, status: z.object({ conditions, jobDeploymentStatus: optionalText }).optional() });
}

export const jobSet = z.lazy(() =>
  resource(
    fields(
      {
        replicatedJobs: z.array(
          fields(
            { name: text, replicas: count, template: jobTemplate, dependsOn: unsupported('dependsOn') },
            'groupName',
          ),
        ),
        suspend: flag,
        successPolicy: fields({ operator: z.enum(['All', 'Any']), targetReplicatedJobs: optionalTexts }).optional(),
        failurePolicy: fields(
          { maxRestarts: optionalInteger, rules: unsupported('failurePolicy.rules') },
          'restartStrategy',
        ).optional(),
        startupPolicy: unsupported('startupPolicy', (policy) => valueAt(policy, 'startupPolicyOrder') === 'InOrder'),
        ttlSecondsAfterFinished: optionalInteger,
        managedBy: optionalText,
      },
      'network coordinator',
    ),
  ),
);

const UNREAD_TRAINING_FIELDS: Record<TrainingKind, string> = {
  MPIJob: `slotsPerWorker runLauncherAsWorker sshAuthMountPath launcherCreationPolicy mpiImplementation cleanPodPolicy
    mainContainer`,
  PyTorchJob: 'nprocPerNode',
  TFJob: 'successPolicy enableDynamicWorker',
  XGBoostJob: '',
  PaddleJob: '',
  JAXJob: '',
};

export function trainingJob(kind: TrainingKind) {
  return z.lazy(() => {
    const { field, roles } = TRAINING_JOBS[kind];
    const restartPolicy = oneOf('Always', 'OnFailure', 'Never', 'ExitCode');
    const replicaSpec = fields({ replicas: count, restartPolicy, template: podTemplate }).optional();
    const runPolicy = fields(
      {
        suspend: flag,
        backoffLimit: optionalInteger,
        activeDeadlineSeconds: optionalInteger,
        ttlSecondsAfterFinished: optionalInteger,
        schedulingPolicy: fields(
          { priorityClass: optionalText },
          'minAvailable queue minResources scheduleTimeoutSeconds',
        ).optional(),
        managedBy: optionalText,
      },
      'cleanPodPolicy',
    ).optional();
    const replicaSpecs = fields(Object.fromEntries(roles.map((role) => [role, replicaSpec])));
    const shape = { [field]: replicaSpecs, runPolicy, elasticPolicy: unsupported('elasticPolicy') };
    return resource(fields(shape, UNREAD_TRAINING_FIELDS[kind]));
  });
}

const rayClusterSpec = z.lazy(() => {
  const group = 'rayStartParams resources labels';
  const workerGroup = fields(
    {
      groupName: text,
      replicas: count,
      numOfHosts: optionalInteger,
      template: podTemplate,
      suspend: unsupported('workerGroupSpecs.suspend'),
    },
    `${group} minReplicas maxReplicas idleTimeoutSeconds scaleStrategy`,
  );
  return fields(
    {
      headGroupSpec: fields({ template: podTemplate }, `${group} headService enableIngress serviceType`),
      workerGroupSpecs: listOf(workerGroup),
      suspend: flag,
      managedBy: optionalText,
      enableInTreeAutoscaling: unsupported('enableInTreeAutoscaling'),
    },
    'rayVersion authOptions autoscalerOptions headServiceAnnotations gcsFaultToleranceOptions',
  );
});

export const rayCluster = z.lazy(() => resource(rayClusterSpec));

export const rayJob = z.lazy(() =>
  resource(
    fields(
      {
        rayClusterSpec,
        submissionMode: optionalText,
        submitterPodTemplate: podTemplate.optional(),
        suspend: flag,
        backoffLimit: optionalInteger,
        activeDeadlineSeconds: optionalInteger,
        managedBy: optionalText,
        clusterSelector: unsupported('clusterSelector'),
      },
      `metadata submitterConfig deletionStrategy deletionPolicy entrypoint entrypointResources entrypointNumCpus
      entrypointNumGpus runtimeEnvYAML jobId ttlSecondsAfterFinished shutdownAfterJobFinishes`,
    ),
  ),
);

export const leaderWorkerSet = z.lazy(() => {
  const rollingUpdateConfiguration = fields({
    maxUnavailable: intOrPercent,
    partition: optionalInteger,
    maxSurge: unsupported('maxSurge', (surge) => Number.parseInt(String(surge), 10) > 0),
  }).optional();
  const leaderWorkerTemplate = fields({
    size: count,
    leaderTemplate: podTemplate.optional(),
    workerTemplate: podTemplate,
    restartPolicy: oneOf('RecreateGroupOnPodRestart', 'None', 'Default'),
    subGroupPolicy: unsupported('subGroupPolicy'),
  });
  const shape = {
    replicas: count,
    leaderWorkerTemplate,
    startupPolicy: oneOf('LeaderCreated', 'LeaderReady'),
    rolloutStrategy: fields({ rollingUpdateConfiguration }, 'type').optional(),
  };
  return resource(fields(shape, 'networkConfig'));
});
