import type { Cluster } from '../cluster/cluster.ts';
import type { Job } from '../model/batch.ts';
import { ControlLoop } from './control-loop.ts';
import { JobReconciler } from './job/job.ts';
import { JobPlans } from './job/job-plan.ts';
import { PodLinks } from './pod-links.ts';

/** The controllers of all the kinds that make pods. */
export class WorkloadControllers {
  constructor(cluster: Cluster) {
    const links = new PodLinks(cluster.pods);
    const plans = new JobPlans(cluster.templates);
    cluster.jobKinds.add('Job');
    new ControlLoop<Job, JobReconciler>(
      cluster,
      links,
      'Job',
      (object, loop) => new JobReconciler(object, loop, plans),
    );
  }
}
