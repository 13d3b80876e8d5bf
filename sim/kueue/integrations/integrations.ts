import type { Kueue } from '../kueue.ts';
import { NodeFailures } from '../topology/node-failures.ts';
import { TopologyCache } from '../topology/topology-cache.ts';
import { Ungater } from '../topology/ungater.ts';
import type { Context } from './context.ts';
import { Injection } from './injection.ts';
import { JobIntegration } from './job-integration.ts';
import { PodIntegration } from './pod-integration.ts';
import { SERVING_KINDS } from './pod-rules.ts';
import { Policy } from './policy.ts';
import { RecordedWorkloads } from './recorded-workloads.ts';
import { IntegrationWebhooks } from './webhooks.ts';

/** Connects Kueue to a cluster's jobs, pods and nodes. */
export function installIntegrations(kueue: Kueue): JobIntegration {
  const { cluster } = kueue;
  const topologies = new TopologyCache(kueue);
  const recorded = new RecordedWorkloads(cluster.spec);
  const context: Context = {
    cluster,
    kueue,
    policy: new Policy(kueue, recorded.ownerKinds),
    injection: new Injection(cluster.templates),
    ungater: new Ungater(cluster),
    recorded,
  };
  kueue.topologies = topologies;
  new NodeFailures(kueue, context.ungater, topologies.room);
  const jobs = new JobIntegration(context);
  const gatesPods = ['Pod', ...SERVING_KINDS].some((kind) => context.policy.integrates(kind));
  cluster.webhooks.push(new IntegrationWebhooks(context, jobs, gatesPods ? new PodIntegration(context) : undefined));
  return jobs;
}
