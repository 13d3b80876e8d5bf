import { templateOf } from '../sim/model/draws.ts';
import { valueAt } from '../sim/model/fields.ts';
import type { KueueConfiguration } from '../sim/model/kueue-configuration.ts';
import type { Manifest } from '../sim/model/meta.ts';
import { isNode, type NodePool } from '../sim/model/node.ts';
import type { ClusterSpec, TimedObject, WorkSource } from '../sim/model/scenario.ts';
import type { SchedulerConfiguration } from '../sim/model/scheduler-configuration.ts';
import type { Step } from '../sim/model/steps.ts';
import type { SchedulerPlugin } from '../sim/scheduler/custom-plugin.ts';
import { arrivalsSource } from './arrivals.ts';
import { decodeKueueConfiguration, decodeSchedulerConfiguration } from './configurations.ts';
import { decodeArrivals } from './decode-arrivals.ts';
import { type Decoder, type Part, typeOf, whole } from './decoder.ts';
import { withEvidentFrameworks } from './evident-frameworks.ts';
import type { Inputs } from './inputs.ts';
import { LIMITS } from './limits.ts';
import { decodeNodePool } from './node-pool.ts';
import { applyPriorityExpander } from './priority-expander.ts';
import type { Document } from './read/document.ts';
import { isOwnKind, SIMULATED_KINDS } from './schemas/kinds.ts';
import { creationTime } from './schemas/meta.ts';
import { parseTimeline } from './timeline.ts';
import { addTrace } from './traces/add-trace.ts';
import { checkWork, podsOnArrival } from './work.ts';

/** What all the clusters of a scenario share while they are built. */
export interface BuildContext {
  inputs: Inputs;
  decoder: Decoder;
  /** Of objects that name none. */
  namespace: string;
  /** When the run ends, if that is given. */
  until: number | undefined;
  plugins: readonly SchedulerPlugin[];
}

/** Turns one cluster's documents into its part of the model. */
export class ClusterBuilder {
  readonly setup: Manifest[] = [];
  readonly nodePools: NodePool[] = [];
  readonly objects: TimedObject[] = [];
  readonly sources: WorkSource[] = [];
  /** Every manifest, and each template of an Arrivals, with where it is written. */
  readonly parts = new Map<Manifest, Part>();
  /** Each with its place in the timeline. */
  steps = new Map<Step, number>();
  scheduler: SchedulerConfiguration | undefined;
  kueue: KueueConfiguration | undefined;
  readonly context: BuildContext;
  #nodeCount = 0;
  readonly #podsByTime = new Map<number, number>();

  constructor(context: BuildContext, documents: readonly Document[]) {
    this.context = context;
    // kubecast's own kinds come second, as they refer to the others.
    const own: [Document, number][] = [];
    for (const [order, document] of documents.entries()) {
      const { apiVersion, kind } = typeOf(document.value);
      if (isOwnKind(apiVersion, kind)) own.push([document, order]);
      else this.addManifest(document, order);
    }
    // A Trace may add to Kueue's configuration, and bring the node that a NodePool is like.
    const rank = ([{ value }]: [Document, number]) => ['Trace', 'Configuration'].indexOf(String(value.kind));
    for (const [document, order] of own.sort((a, b) => rank(b) - rank(a))) this.#addOwn(document, order);
    // It is the only ConfigMap that is read as an object.
    const expander = documents.find(({ value }) => value.kind === 'ConfigMap');
    if (expander) applyPriorityExpander(context.decoder.findings, expander, this.nodePools);
  }

  addManifest(document: Document, order: number): void {
    const { decoder } = this.context;
    const part = whole(document);
    const manifest = decoder.manifest(part);
    if (!manifest) return;
    const { kind, metadata } = manifest;
    const time = creationTime(metadata);
    const isWork = SIMULATED_KINDS.get(kind)?.isWork;
    this.parts.set(manifest, part);
    if (isWork) {
      checkWork(decoder, part, manifest);
      this.#countPods(document, time, podsOnArrival(manifest));
      this.#checkCompletions(document);
    }
    if (isNode(manifest)) this.#countNodes(document, 1);
    if (!isWork && time === 0 && !manifest.invalid) return void this.setup.push(manifest);
    const template = isWork ? templateOf(manifest, kind) : { manifest, variables: [], className: kind };
    this.objects.push({ time, order, template });
  }

  appliedBySteps(): Manifest[] {
    return [...this.steps.keys()].flatMap(({ action }) => ('manifests' in action ? action.manifests : []));
  }

  finish(clusterName: string): ClusterSpec {
    const { setup, nodePools, objects, sources, scheduler } = this;
    const timeline = [...this.steps.keys()];

    const manifests = [...this.parts.keys(), ...this.appliedBySteps()];
    if (manifests.some(({ apiVersion }) => apiVersion.startsWith('kueue.x-k8s.io/')))
      this.kueue = withEvidentFrameworks(this.kueue ?? {}, manifests);
    return { clusterName, setup, nodePools, objects, sources, timeline, scheduler, kueue: this.kueue };
  }

  #addOwn(document: Document, order: number): void {
    const { decoder, plugins, until } = this.context;
    switch (document.value.kind) {
      case 'KubeSchedulerConfiguration':
        this.scheduler = decodeSchedulerConfiguration(decoder, document, plugins);
        break;
      case 'Configuration':
        this.kueue = decodeKueueConfiguration(decoder, document);
        break;
      case 'NodePool': {
        const pool = decodeNodePool(decoder, document, this.setup.filter(isNode));
        if (!pool) break;
        this.#countNodes(document, Math.max(pool.count, pool.autoscale?.max ?? 0));
        this.nodePools.push(pool);
        break;
      }
      case 'Scenario':
        this.steps = parseTimeline(document, this.context);
        break;
      case 'Trace':
        addTrace(this, document, order);
        break;
      case 'Arrivals': {
        const arrivals = decodeArrivals(decoder, document, { order, until, parts: this.parts });
        if (arrivals) this.sources.push(arrivalsSource(arrivals));
        break;
      }
    }
  }

  #countPods(document: Document, time: number, count: number): void {
    // An object that is too large by itself has been reported.
    if (count > LIMITS.podsAtOnce) return;
    const before = this.#podsByTime.get(time) ?? 0;
    this.#podsByTime.set(time, before + count);
    if (before > LIMITS.podsAtOnce || before + count <= LIMITS.podsAtOnce) return;
    const message = `with it ${before + count} pods are asked for at once, which is over the limit of ${LIMITS.podsAtOnce}`;
    this.context.decoder.findings.error(document, { message, remedy: 'ask for fewer pods' });
  }

  /** A huge count is a fair way to say "for ever", but only in a run that has an end. */
  #checkCompletions(document: Document): void {
    const { decoder, until } = this.context;
    const path = ['spec', 'completions'];
    if (until !== undefined || !(Number(valueAt(document.value, ...path)) > LIMITS.arrivals)) return;
    const message = `is over the limit of ${LIMITS.arrivals}`;
    decoder.findings.error(document, { path, message, remedy: 'lower it, or pass --until' });
  }

  #countNodes(document: Document, count: number): void {
    const wasWithin = this.#nodeCount <= LIMITS.nodes;
    this.#nodeCount += count;
    if (!wasWithin || this.#nodeCount <= LIMITS.nodes) return;
    const message = `with it the cluster has ${this.#nodeCount} nodes, which is over the limit of ${LIMITS.nodes}`;
    this.context.decoder.findings.error(document, { message, remedy: 'use fewer nodes' });
  }
}
