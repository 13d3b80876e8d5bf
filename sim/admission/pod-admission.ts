import { Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import { hostPortsOf } from '../cluster/host-ports.ts';
import type { PodTemplate } from '../cluster/pod-template.ts';
import { type AdmittedTemplate, type Shape, UNSHARED } from '../cluster/shape.ts';
import type { Draws } from '../model/draws.ts';
import { hasPodAffinity } from '../model/pod.ts';
import type { LimitRange } from '../model/policy.ts';
import { Checks, forbidden, invalid } from './checks.ts';
import { boundsOn, containerDefaults, type Limits, limitsOf } from './limit-range.ts';
import { hasOverhead, PodClasses } from './pod-classes.ts';
import { type ClassDefaults, withDefaults } from './pod-defaults.ts';
import { NO_REQUIREMENTS, PodResources } from './pod-resources.ts';
import { ShapeMaker, type Verdict } from './shape-maker.ts';
import { checkPod } from './validation/pod.ts';

interface Derived {
  admitted: AdmittedTemplate;
  /** By the id of the shape that each comes from. */
  shapes: Map<number, Shape>;
}

/** A pod from a dump of a live cluster has been through admission. */
export function isAlreadyAdmitted({ metadata }: PodTemplate): boolean {
  return Boolean(metadata.creationTimestamp);
}

/** Everything that the API server does to a new pod before it looks at quotas. */
export class PodAdmission {
  readonly classes: PodClasses;
  readonly #cluster: Cluster;
  /** By template. Forgotten whenever a policy changes. */
  #makers: (ShapeMaker | Refusal | undefined)[] = [];
  #limitRanges: Map<string, Limits[][]> | undefined;
  readonly #derived = new WeakMap<PodTemplate, Map<PodResources, Derived>>();
  #templateCount = 0;
  #shapeCount = 0;
  readonly #nextShapeId = () => this.#shapeCount++;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    this.classes = new PodClasses(cluster.objects);
    const forget = () => this.#forget();
    for (const kind of ['LimitRange', 'PriorityClass', 'RuntimeClass'])
      cluster.objects.of(kind).watch({ added: forget, updated: forget, deleted: forget });
  }

  #forget(): void {
    this.#makers = [];
    this.#limitRanges = undefined;
  }

  shapeOf(template: PodTemplate, draws: Draws): Shape | Refusal {
    const maker =
      (template.id < this.#makers.length ? this.#makers[template.id] : undefined) ?? this.#makerFor(template);
    return maker instanceof Refusal ? maker : maker.shapeOf(draws);
  }

  #makerFor(template: PodTemplate): ShapeMaker | Refusal {
    const maker = isAlreadyAdmitted(template) ? this.#restore(template) : this.#admit(template);
    this.#makers[template.id] = maker;
    return maker;
  }

  reshape(shape: Shape, template: PodTemplate): Shape {
    const { resources, defaults } = shape.admitted;
    const variants = this.#derived.get(template) ?? new Map<PodResources, Derived>();
    let derived = variants.get(resources);
    if (!derived) {
      derived = { admitted: this.#admitted(template, defaults, resources), shapes: new Map() };
      this.#derived.set(template, variants.set(resources, derived));
    }
    const { admitted, shapes } = derived;
    const known = shapes.get(shape.id);
    if (known?.requests === shape.requests) return known;
    const id = shape.id === UNSHARED ? UNSHARED : this.#nextShapeId();
    const reshaped = { ...shape, id, admitted, isSole: false };
    shapes.set(shape.id, reshaped);
    return reshaped;
  }

  /** The items of each LimitRange of a namespace, oldest first. */
  limitRangesOf(namespace: string): readonly Limits[][] {
    if (!this.#limitRanges) {
      const ranges = new Map<string, Limits[][]>();
      for (const range of this.#cluster.objects.of<LimitRange>('LimitRange').all)
        ranges.set(range.namespace, [...(ranges.get(range.namespace) ?? []), limitsOf(range.manifest)]);
      this.#limitRanges = ranges;
    }
    return this.#limitRanges.get(namespace) ?? [];
  }

  /** The mutating plugins, then validation, then the validating plugins. */
  #admit(template: PodTemplate): ShapeMaker | Refusal {
    const defaults = this.classes.defaultsFor(template.spec);
    if (typeof defaults === 'string') return forbidden('Pod', defaults);
    const ranges = this.limitRangesOf(template.namespace);
    const resources = new PodResources({ ...template.spec, ...defaults.fields }, containerDefaults(ranges.flat()));
    const admitted = this.#admitted(template, defaults, resources);
    const runtime = new Checks();
    if (hasOverhead(template.spec.overhead) && !defaults.fields.overhead)
      runtime.fail('pod rejected: Pod Overhead set without corresponding RuntimeClass defined Overhead');
    const verdicts = [
      ...verdictOf(checkPod(template, resources), invalid),
      ...ranges.flatMap((items) => verdictOf(boundsOn(resources, items), forbidden)),
      ...verdictOf(runtime, forbidden),
    ];
    return new ShapeMaker(admitted, verdicts, this.#cluster.resources, this.#nextShapeId);
  }

  #restore(template: PodTemplate): ShapeMaker {
    const { spec } = template;
    if (this.classes.learnFrom(spec)) this.#forget();
    const priority = spec.priority ?? this.classes.priorityClass(spec.priorityClassName ?? '')?.value ?? 0;
    const resources = new PodResources(spec, NO_REQUIREMENTS);
    const admitted = this.#admitted(template, { fields: { priority }, scheduling: undefined }, resources);
    return new ShapeMaker(admitted, [], this.#cluster.resources, this.#nextShapeId);
  }

  #admitted(template: PodTemplate, defaults: ClassDefaults, resources: PodResources): AdmittedTemplate {
    const spec = withDefaults(template.spec, defaults);
    return {
      id: this.#templateCount++,
      template,
      spec,
      priority: defaults.fields.priority,
      isGated: Boolean(spec.schedulingGates?.length),
      namesNode: Boolean(spec.nodeName),
      hasDeadline: Boolean(spec.activeDeadlineSeconds),
      mayPreempt: spec.preemptionPolicy !== 'Never',
      hasPodAffinity: hasPodAffinity(spec),
      hostPorts: hostPortsOf(spec),
      resources,
      defaults,
      spareShapes: [],
    };
  }
}

function verdictOf(checks: Checks, refuse: (kind: string, faults: string) => Refusal): Verdict[] {
  if (checks.isEmpty) return [];
  return [
    (draws) => {
      const faults = checks.faults(draws);
      return faults === undefined ? undefined : refuse('Pod', faults);
    },
  ];
}
