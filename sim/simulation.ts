import { Admission } from './admission/admission.ts';
import { Cluster, type World } from './cluster/cluster.ts';
import { Events } from './cluster/events.ts';
import { JobLedger } from './cluster/job-ledger.ts';
import { ResourceIndex } from './cluster/resources.ts';
import { Components } from './components.ts';
import { type EndReason, RetryWatch } from './ending.ts';
import { Engine } from './engine/engine.ts';
import type { ClusterSpec, Scenario } from './model/scenario.ts';
import type { SchedulerPlugin } from './scheduler/custom-plugin.ts';
import { setUp } from './set-up.ts';

export interface SimulationOptions {
  /** Default: the scenario's. */
  seed?: number | undefined;
  /** Keeps finished pods and Jobs, for looking at the cluster afterwards. Default: false. */
  keepFinished?: boolean;
  /** `false` switches off the caches and indexes, which changes only the speed. Default: true. */
  caches?: boolean;
  /** Scheduler plugins that a KubeSchedulerConfiguration can name. Default: none. */
  plugins?: readonly SchedulerPlugin[] | undefined;
}

/** One run of a scenario. Attach observers with `cluster.watch` before advancing it. */
export class Simulation {
  readonly scenario: Scenario;
  readonly engine: Engine;
  readonly jobs: JobLedger;
  /** The main cluster and its components. */
  readonly cluster: Cluster;
  readonly components: Components;
  /** The main cluster's, and then the workers'. */
  readonly allComponents: readonly Components[];
  readonly clusters: readonly Cluster[];
  /** Set once the run has ended. */
  endedBecause: EndReason | undefined = undefined;
  readonly #retries: RetryWatch;
  #isSetUp = false;

  constructor(scenario: Scenario, options: SimulationOptions = {}) {
    const engine = new Engine(options.seed ?? scenario.seed);
    const events = new Events();
    const usesCaches = options.caches ?? true;
    const jobs = new JobLedger(engine, events, !usesCaches);
    const world: World = { scenario, engine, jobs, resources: new ResourceIndex(), usesCaches };
    const install = (spec: ClusterSpec, emit: Events, workers: readonly Components[]) => {
      const cluster = new Cluster(world, spec, emit, (own) => new Admission(own));
      if (options.keepFinished) cluster.keepsFinished = true;
      return new Components(cluster, options, workers);
    };
    const workers = scenario.clusters.map((spec) => install(spec, new Events(), []));
    this.scenario = scenario;
    this.engine = engine;
    this.jobs = jobs;
    this.components = install(scenario, events, workers);
    this.cluster = this.components.cluster;
    this.allComponents = [this.components, ...workers];
    this.clusters = this.allComponents.map(({ cluster }) => cluster);
    this.#retries = new RetryWatch(world, this.clusters);
  }

  /** Runs to the end. */
  run(): EndReason {
    while (!this.endedBecause) this.advance(Infinity, Infinity);
    return this.endedBecause;
  }

  /** Does all that is due by `time`, whether or not the run would have ended before. */
  runTo(time: number): void {
    const { engine } = this;
    this.#setUp();
    while (engine.step(time));
    engine.now = Math.max(engine.now, time);
  }

  /**
   * Goes on until the run ends, `steps` are used up, or all that is due by `time` is done and the clock stands there.
   * Returns whether it was the last.
   */
  advance(time: number, steps: number): boolean {
    const { engine } = this;
    const { until } = this.scenario;
    this.#setUp();
    for (let left = steps; !this.endedBecause; ) {
      const limit = Math.min(time, until ?? this.#retries.nextCheck);
      do {
        if (until === undefined && engine.isIdle && this.#isAtRest()) return false;
        if (left-- <= 0) return false;
      } while (engine.step(limit));
      engine.now = Math.max(engine.now, limit);
      if (limit === until) this.#end('until');
      else if (until === undefined && limit === this.#retries.nextCheck && this.#retries.check()) this.#end('retrying');
      if (limit === time) return true;
    }
    return false;
  }

  /** Background events matter only while a job waits: a repair may let it run. */
  #isAtRest(): boolean {
    const { waitingCount } = this.jobs;
    if (waitingCount > 0 && this.engine.hasBackgroundEvents) return false;
    const isStalled = waitingCount > 0 && this.jobs.live().some((job) => !job.isRunning && !job.isDeactivated);
    this.#end(isStalled ? 'stalled' : 'finished');
    return true;
  }

  #end(reason: EndReason): void {
    this.endedBecause = reason;
    for (const { lifecycle } of this.clusters) lifecycle.kubelet.progress.settle();
  }

  #setUp(): void {
    if (this.#isSetUp) return;
    this.#isSetUp = true;
    for (const components of this.allComponents.toReversed()) setUp(components);
  }
}
