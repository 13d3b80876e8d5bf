import type { Cluster } from '../cluster/cluster.ts';
import type { PodSelection } from '../cluster/pod-selection.ts';
import { ValueError } from '../model/value-error.ts';
import { Attempt } from './attempt.ts';
import { ChangeLog } from './change-log.ts';
import { checkSchedulerConfiguration } from './check-configuration.ts';
import type { PodView, SchedulerPlugin } from './custom-plugin.ts';
import { selectsItsPods } from './default-selector.ts';
import { Demands } from './demands.ts';
import { enabledPlugins } from './enabled-plugins.ts';
import { DomainCounters } from './match-counters.ts';
import type { Nominations } from './nominations.ts';
import { adapt } from './plugins/custom.ts';
import { dynamicPlugins } from './plugins/index.ts';
import { Profile } from './profile.ts';

/** The configured plugins, from which attempts are made. */
export class Framework {
  /** Nodes that were added, edited or removed. */
  readonly edits: ChangeLog;
  readonly nominations: Nominations;
  readonly profiles: readonly Profile[];
  /** A custom plugin's order for the queue. */
  readonly compare: ((a: PodView, b: PodView) => number) | undefined;
  readonly #cluster: Cluster;
  readonly #selection: PodSelection;
  readonly demands: Demands;
  #spare: Attempt | undefined = undefined;

  constructor(cluster: Cluster, selection: PodSelection, nominations: Nominations, custom: readonly SchedulerPlugin[]) {
    const configuration = cluster.spec.scheduler;
    const [problem] = configuration ? checkSchedulerConfiguration(configuration, custom) : [];
    if (problem) throw new ValueError(`KubeSchedulerConfiguration ${problem.path.join('.')}: ${problem.message}`);
    const stated = configuration?.profiles?.length ? configuration.profiles : [{}];
    this.edits = new ChangeLog(cluster.nodes);
    const dynamic = dynamicPlugins({
      cluster,
      selection,
      counters: new DomainCounters(cluster.pods, selection, this.edits),
    });
    for (const plugin of custom) dynamic.set(plugin.name, adapt(cluster, plugin));
    this.profiles = stated.map((profile) => new Profile(cluster, profile, dynamic, custom));
    const sorters = enabledPlugins(stated[0], 'queueSort', custom);
    const sorter = custom.find(({ name }) => sorters.has(name));
    const args = sorter && this.profiles[0].argsOf(sorter.name);
    this.compare = sorter && ((a, b) => sorter.queueSort?.(a, b, args) ?? 0);
    this.#cluster = cluster;
    this.#selection = selection;
    this.nominations = nominations;
    this.demands = new Demands(cluster, this.edits, this.profiles);
  }

  /** `undefined` if no profile has the pod's scheduler name. One that `isBrief` lasts only until the next such. */
  attempt(pod: number, isBrief = false): Attempt | undefined {
    const { pods } = this.#cluster;
    const demand = this.demands.of(pod);
    if (!demand) return undefined;
    const isInvolved =
      this.demands.isInvolved(pods.shape[pod].admitted) ||
      this.#selection.of(pod).length > 0 ||
      selectsItsPods(pods.owner[pod].object?.manifest);
    if (isInvolved || !isBrief) return new Attempt(this.#cluster, this.nominations, pod, demand, isInvolved);
    // Without dynamic plugins, it has no other state.
    this.#spare ??= new Attempt(this.#cluster, this.nominations, pod, demand, false);
    this.#spare.pod = pod;
    this.#spare.demand = demand;
    return this.#spare;
  }
}
