import { HOUR, SECOND } from '../../sim/model/duration.ts';
import type { Simulation } from '../../sim/simulation.ts';
import { findingsOf } from '../findings.ts';
import { type GroupSummary, type PodCounts, SCHEMA_VERSION, type Summary } from '../summary.ts';
import { Capacity, type ResourceUse } from './capacity.ts';
import { Diagnosis, describeJob, isLooping, Troubles } from './diagnosis.ts';
import { groupSummarizer, isGrowing, largestFirst, type Split, splitBy, tidy } from './group-summary.ts';
import { JobMetrics } from './job-metrics.ts';
import { NodeMetrics } from './node-metrics.ts';
import { PodMetrics } from './pod-metrics.ts';
import { statisticsOf, sumOf } from './samples.ts';
import { ServiceMetrics } from './service-metrics.ts';
import { Window } from './window.ts';

type NodeFigures = Pick<Summary, 'cost' | 'idleCost' | 'nodes'>;

/** Watches a run from its start, and makes its summary. */
export class Collector {
  readonly simulation: Simulation;
  readonly jobs: JobMetrics;
  readonly capacity: Capacity;
  /** One for each cluster. */
  readonly pods: PodMetrics[] = [];
  readonly services: ServiceMetrics[] = [];
  readonly #nodes: NodeMetrics[] = [];
  readonly #diagnoses: Diagnosis[] = [];
  readonly #troubles = new Troubles();
  readonly #window: Window;

  constructor(simulation: Simulation) {
    this.simulation = simulation;
    this.#window = new Window(simulation.scenario.warmup);
    this.jobs = new JobMetrics(simulation, this.#window);
    this.capacity = new Capacity(simulation.cluster.resources, this.#window);
    for (const components of simulation.allComponents) {
      const { cluster } = components;
      const diagnosis = new Diagnosis(components, this.#troubles);
      const pods = new PodMetrics(cluster, {
        capacity: this.capacity,
        jobs: this.jobs,
        window: this.#window,
        diagnosis,
      });
      const services = new ServiceMetrics(cluster);
      const nodes = new NodeMetrics(cluster, this.capacity, this.#window);
      for (const observer of [this.jobs, nodes, pods, services, diagnosis]) cluster.watch(observer);
      this.pods.push(pods);
      this.#nodes.push(nodes);
      this.services.push(services);
      this.#diagnoses.push(diagnosis);
    }
  }

  /** Call it once, when the run has ended or is given up. */
  finish(): Summary {
    const { scenario, engine, endedBecause, cluster } = this.simulation;
    this.#close();
    const groups = this.jobs.groups.all();
    const summarize = groupSummarizer(cluster.resources.names);
    const split = (by: Split): Record<string, GroupSummary> =>
      Object.fromEntries(splitBy(groups, by).map(([name, part]) => [name, summarize(part)]));
    const services = this.services.flatMap((metrics) => [...metrics.services()]);
    const summary: Summary = {
      generator: 'kubecast',
      schemaVersion: SCHEMA_VERSION,
      name: scenario.name,
      seed: engine.seed,
      simulatedSeconds: engine.now / SECOND,
      endedBecause: endedBecause ?? 'hopeless',
      window: { from: this.#window.from / SECOND, to: this.#window.to / SECOND },
      findings: [],
      warnings: [],
      ignored: [...scenario.ignored],
      ...summarize(groups),
      evictions: largestFirst(this.jobs.evictions),
      requeues: this.jobs.requeues,
      ...this.#podFigures(),
      ...this.#paceFigures(),
      ...this.#capacityFigures(),
      services: {
        count: services.length,
        neverUp: services.filter(([, service]) => service.minReady === null).length + this.#troubles.rejectedServices,
        secondsDown: tidy(sumOf(services.map(([, service]) => service.secondsDown))),
        secondsDegraded: tidy(sumOf(services.map(([, service]) => service.secondsDegraded))),
      },
      drains: this.services.flatMap((metrics) => metrics.drains()),
      traces: Object.fromEntries(scenario.sources.flatMap(({ name, account }) => (account ? [[name, account]] : []))),
      by: {
        queue: split('queue'),
        namespace: split('namespace'),
        priority: split('priority'),
        class: split('class'),
        cluster: this.#workerFigures(summarize),
        service: Object.fromEntries(services),
      },
    };
    summary.findings = findingsOf(summary, this.#troubles, this.simulation);
    summary.warnings = summary.findings.filter(({ severity }) => severity !== 'note').map(({ text }) => text);
    return summary;
  }

  /** Counts in what outlived the run. */
  #close(): void {
    const { engine, endedBecause, jobs, scenario } = this.simulation;
    const { hopeless, loops, refusedForGood } = this.#troubles;
    const isFinal =
      endedBecause === 'retrying' || (engine.isIdle && (endedBecause !== 'until' || !engine.hasBackgroundEvents));
    this.#window.close(engine.now, endedBecause === 'until');
    for (const diagnosis of this.#diagnoses) diagnosis.conclude(isFinal);
    for (const pods of this.pods) pods.addLive();
    this.#capClaims();
    for (const job of jobs.live()) {
      if (job.isRunning) hopeless.delete(job);
      else if (isFinal || job.isDeactivated || (job.creationHold !== undefined && refusedForGood.has(job)))
        hopeless.add(job);
      this.jobs.addLive(job, hopeless.has(job));
      if (!job.hasStarted && !job.isDeactivated && job.submittedAt < scenario.warmup)
        this.#troubles.waitingSinceWarmup++;
      const reason = this.jobs.lastEviction.get(job)?.reason;
      if (isLooping(job, isFinal || reason === 'PodsReadyTimeout'))
        loops.push({ name: describeJob(job), lostPods: job.setbacks, reason });
    }
  }

  /** Pods that are heavy on different resources can claim more than their whole node between them. */
  #capClaims(): void {
    const { hourlyCost, claimedCost } = this.capacity;
    const cost = hourlyCost.areaAt(this.simulation.engine.now) / HOUR;
    if (claimedCost > cost) for (const group of this.jobs.groups.all()) group.cost *= cost / claimedCost;
  }

  #podFigures(): Pick<Summary, 'pods' | 'schedulingWait' | 'neverScheduled'> {
    const sum = (field: (pods: PodMetrics) => number) => sumOf(this.pods.map(field));
    const pods: PodCounts = {
      created: sum(({ counts }) => sumOf(Object.values(counts))),
      rejected: sum(({ rejected }) => rejected),
      scheduled: sum(({ bound }) => bound.total),
      succeeded: sum(({ counts }) => counts.succeeded),
      failed: sum(({ counts }) => counts.failed),
      evicted: sum(({ counts }) => counts.evicted),
      preempted: sum(({ counts }) => counts.preempted),
      deleted: sum(({ counts }) => counts.deleted),
      running: sum(({ counts }) => counts.running),
      pending: sum(({ counts }) => counts.pending),
    };
    const waits = this.pods.map(({ schedulingWait }) => schedulingWait);
    return { pods, schedulingWait: statisticsOf(waits, SECOND), neverScheduled: this.#troubles.neverScheduled };
  }

  #paceFigures(): Pick<Summary, 'throughput' | 'makespan' | 'backlog'> {
    const { succeeded, backlog, groups, firstSubmittedAt, lastEndedAt } = this.jobs;
    const queues = splitBy(groups.all(), 'queue');
    const growingQueues = queues.filter(([, part]) => isGrowing(part)).map(([name]) => name);
    return {
      throughput: {
        jobsPerHour: succeeded.rate() * HOUR,
        podsPerSecond: sumOf(this.pods.map(({ bound }) => bound.rate())) * SECOND,
      },
      makespan: (lastEndedAt - firstSubmittedAt) / SECOND || 0,
      backlog: {
        ...backlog.summary(this.simulation.engine.now),
        growing: growingQueues.length > 0 || isGrowing(groups.all()),
        growingQueues,
      },
    };
  }

  #capacityFigures(): Pick<Summary, 'cost' | 'idleCost' | 'nodes' | 'allocation' | 'goodput'> {
    const { now } = this.simulation.engine;
    const { resources } = this.capacity;
    const offered = resources.filter(({ allocatable }) => allocatable.summary(now).mean > 0);
    const shares = (lost: (use: ResourceUse) => number) =>
      Object.fromEntries(
        offered.map((use) => [
          use.name,
          tidy(Math.max(0, use.allocated.summary(now).mean - lost(use)) / use.allocatable.summary(now).mean),
        ]),
      );
    return {
      ...this.#nodeFigures(this.capacity, this.capacity.claimedCost),
      allocation: shares(() => 0),
      goodput: shares((use) => use.lost.rate()),
    };
  }

  #nodeFigures({ hourlyCost, nodes }: Capacity | NodeMetrics, claimedCost: number): NodeFigures {
    const { now } = this.simulation.engine;
    const cost = hourlyCost.areaAt(now) / HOUR;
    const { mean, max } = nodes.summary(now);
    return {
      cost: tidy(cost),
      idleCost: tidy(Math.max(0, cost - claimedCost)),
      nodes: { mean: tidy(mean), max, final: nodes.level },
    };
  }

  /** A worker's cost is that of its nodes, whether or not any job went there. */
  #workerFigures(summarize: ReturnType<typeof groupSummarizer>): Summary['by']['cluster'] {
    const groups = new Map(splitBy(this.jobs.groups.all(), 'cluster'));
    const figures = this.pods.map(({ cluster: { spec }, claimedCost }, at) => [
      spec.clusterName,
      { ...summarize(groups.get(spec.clusterName) ?? []), ...this.#nodeFigures(this.#nodes[at], claimedCost) },
    ]);
    return Object.fromEntries(figures.slice(1));
  }
}
