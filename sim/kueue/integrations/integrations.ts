import type { Labels } from '../../model/meta.ts';
import type { Kueue } from '../kueue.ts';
import { MultiKueue } from '../multikueue/multikueue.ts';
import { NodeFailures } from '../topology/node-failures.ts';
import { TopologyCache } from '../topology/topology-cache.ts';
import { Ungater } from '../topology/ungater.ts';
import type { Context } from './context.ts';
import { Injection } from './injection.ts';
import { JobIntegration } from './job-integration.ts';
import type { PodMarks } from './pod-follower.ts';
import { PodIntegration } from './pod-integration.ts';
import { SERVING_KINDS } from './pod-rules.ts';
import { Policy } from './policy.ts';
import { RecordedWorkloads } from './recorded-workloads.ts';
import { IntegrationWebhooks } from './webhooks.ts';

/** Connects Kueue to a cluster's jobs, pods and nodes, and to its worker clusters. */
export class Integrations {
  readonly context: Context;
  readonly #jobs: JobIntegration;
  readonly #pods: PodIntegration | undefined;

  constructor(kueue: Kueue, workers: readonly Integrations[]) {
    const { cluster } = kueue;
    const topologies = new TopologyCache(kueue);
    const recorded = new RecordedWorkloads(cluster.spec);
    const policy = new Policy(kueue);
    const ungater = new Ungater(cluster);
    const context: Context = {
      cluster,
      kueue,
      policy,
      injection: new Injection(cluster.templates),
      ungater,
      recorded,
      runners: new Map(),
    };
    const gatesPods = ['Pod', ...SERVING_KINDS].some((kind) => policy.integrates(kind));
    kueue.topologies = topologies;
    this.context = context;
    this.#jobs = new JobIntegration(context);
    this.#pods = gatesPods ? new PodIntegration(context) : undefined;
    const webhooks = new IntegrationWebhooks(context, this.#jobs, this.#pods);
    cluster.webhooks.push(webhooks);
    cluster.podWebhook = webhooks;
    new NodeFailures(kueue, ungater, topologies);
    new MultiKueue(
      this.#jobs,
      workers.map((worker) => worker.#jobs),
    );
  }

  /** What Kueue has written on a pod beyond its template. Only reports need it spelt out. */
  additionsTo(pod: number): PodMarks & { nodeSelector?: Labels } {
    return { ...this.#pods?.marksOf(pod), nodeSelector: this.context.ungater.nodeSelectorOf(pod) };
  }
}
