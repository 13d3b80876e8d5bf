interface IndexedJobOptions {
  /** The arguments of `kubecast`, without `--shard`. Paths are relative to the root of the volume. */
  args: readonly string[];
  shards: number;
  /** An image whose entry point is kubecast. */
  image: string;
  /** A PersistentVolumeClaim that all the pods can write. */
  claim: string;
  /** Cores for each pod. */
  cpus: number;
  /** A LocalQueue, for Kueue to queue the Job in. */
  queue?: string | undefined;
}

const MOUNT = '/data';
const RETRIES = 3;
const GIBIBYTES_PER_CORE = 2;

/** A Job that runs a sweep, one shard to a pod. A pod that is lost is replaced, and its shard resumes. */
export function indexedJobOf({ args, shards, image, claim, cpus, queue }: IndexedJobOptions): object {
  // The kubelet expands $(NAME) in arguments, and reads $$ as a dollar sign.
  const literal = args.map((arg) => arg.replaceAll('$', () => '$$'));
  const container = {
    name: 'sweep',
    image,
    args: [...literal, `--workers=${cpus}`, `--shard=$(JOB_COMPLETION_INDEX)/${shards}`],
    workingDir: MOUNT,
    volumeMounts: [{ name: 'data', mountPath: MOUNT }],
    resources: { requests: { cpu: String(cpus), memory: `${GIBIBYTES_PER_CORE * cpus}Gi` } },
  };
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'kubecast-sweep', ...(queue && { labels: { 'kueue.x-k8s.io/queue-name': queue } }) },
    spec: {
      completionMode: 'Indexed',
      completions: shards,
      parallelism: shards,
      backoffLimitPerIndex: RETRIES,
      podFailurePolicy: {
        rules: [
          { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget', status: 'True' }] },
          // Trying again mends neither a failed run nor bad input.
          { action: 'FailIndex', onExitCodes: { operator: 'In', values: [1, 2] } },
        ],
      },
      template: {
        spec: {
          restartPolicy: 'Never',
          containers: [container],
          volumes: [{ name: 'data', persistentVolumeClaim: { claimName: claim } }],
        },
      },
    },
  };
}
