import { NO_DRAWS, type WorkTemplate } from '../model/draws.ts';
import type { Pod } from '../model/pod.ts';
import { NO_INDEX, type Submission } from '../model/scenario.ts';
import type { Refusal } from './api-admission.ts';
import { nameOf } from './api-object.ts';
import type { Cluster } from './cluster.ts';
import { NO_NODE } from './node-table.ts';
import type { PodRequest } from './pod-lifecycle.ts';
import type { PodOwner } from './pod-owner.ts';

/** Makes and names the pods that users submit from one manifest. */
export class BarePods implements PodOwner {
  readonly object = undefined;
  openPeers: PodOwner['openPeers'] = undefined;
  readonly template: WorkTemplate;
  readonly #cluster: Cluster;
  readonly #request: PodRequest;

  constructor(cluster: Cluster, template: WorkTemplate, manifest: Pod) {
    this.template = template;
    this.#cluster = cluster;
    this.#request = {
      template: cluster.templates.compile(manifest, manifest.metadata.namespace ?? 'default'),
      draws: NO_DRAWS,
      owner: this,
      job: undefined,
      index: NO_INDEX,
      podSet: 0,
      pinnedNode: NO_NODE,
    };
  }

  podName(pod: number): string {
    return nameOf(this.template, this.#cluster.pods.index(pod));
  }

  create(submission: Submission): number | Refusal {
    const request = this.#request;
    const { name } = submission;
    request.draws = submission.draws;
    request.index = submission.index;
    request.owner = name === undefined ? this : ownerNamed(name);
    return this.#cluster.lifecycle.create(request, submission);
  }
}

/** For a bare pod with a name of its own. */
export function ownerNamed(name: string): PodOwner {
  return { object: undefined, podName: () => name };
}
