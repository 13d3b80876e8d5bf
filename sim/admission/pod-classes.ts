import type { ApiObject } from '../cluster/api-object.ts';
import type { KindStore, ObjectStore } from '../cluster/object-store.ts';
import { labelOf } from '../model/meta.ts';
import type { PodSpec } from '../model/pod.ts';
import type { PriorityClass, RuntimeClass } from '../model/policy.ts';
import { amountsOf } from './amount.ts';
import type { ClassDefaults } from './pod-defaults.ts';

type Priority = Pick<PriorityClass, 'value' | 'preemptionPolicy'>;
type Runtime = Pick<RuntimeClass, 'overhead' | 'scheduling'>;

export const SYSTEM_PRIORITIES: ReadonlyMap<string, number> = new Map([
  ['system-cluster-critical', 2_000_000_000],
  ['system-node-critical', 2_000_001_000],
]);

function sameAmounts(a: PodSpec['overhead'], b: PodSpec['overhead']): boolean {
  const [first, second] = [amountsOf(a), amountsOf(b)];
  return first.size === second.size && [...first].every(([name, one]) => one.milli() === second.get(name)?.milli());
}

export function hasOverhead(overhead: PodSpec['overhead']): boolean {
  return Object.keys(overhead ?? {}).length > 0;
}

/** The Priority and RuntimeClass admission plugins. */
export class PodClasses {
  readonly #priorityClasses: KindStore<PriorityClass>;
  readonly #runtimeClasses: KindStore<RuntimeClass>;
  /** Classes that exist without a manifest: the built-in ones, and those that a dump's pods show. */
  readonly #impliedPriorities = new Map<string, Priority>(
    [...SYSTEM_PRIORITIES].map(([name, value]) => [name, { value }]),
  );
  readonly #impliedRuntimes = new Map<string, Runtime>();

  constructor(objects: ObjectStore) {
    this.#priorityClasses = objects.of('PriorityClass');
    this.#runtimeClasses = objects.of('RuntimeClass');
  }

  globalDefault(): ApiObject<PriorityClass> | undefined {
    for (const object of this.#priorityClasses.all) if (object.manifest.globalDefault) return object;
    return undefined;
  }

  priorityClass(name: string): Priority | undefined {
    return this.#priorityClasses.get(name)?.manifest ?? this.#impliedPriorities.get(name);
  }

  runtimeClass(name: string): Runtime | undefined {
    return this.#runtimeClasses.get(name)?.manifest ?? this.#impliedRuntimes.get(name);
  }

  /** For a pod that a live cluster has admitted. Returns whether it showed a class that was not known. */
  learnFrom({ priorityClassName, priority, preemptionPolicy, runtimeClassName, overhead }: PodSpec): boolean {
    const known = this.#impliedPriorities.size + this.#impliedRuntimes.size;
    if (priorityClassName && !this.priorityClass(priorityClassName))
      this.#impliedPriorities.set(priorityClassName, { value: priority, preemptionPolicy });
    if (runtimeClassName && !this.runtimeClass(runtimeClassName))
      this.#impliedRuntimes.set(runtimeClassName, { overhead: overhead && { podFixed: overhead } });
    return this.#impliedPriorities.size + this.#impliedRuntimes.size > known;
  }

  /** What the classes give a new pod, or why it is forbidden. */
  defaultsFor(spec: PodSpec): ClassDefaults | string {
    const priority = this.#priorityOf(spec);
    if (typeof priority === 'string') return priority;
    const { runtimeClassName } = spec;
    const runtime = runtimeClassName ? this.runtimeClass(runtimeClassName) : {};
    if (!runtime) return `pod rejected: RuntimeClass "${runtimeClassName}" not found`;
    const overhead = runtime.overhead?.podFixed;
    if (overhead && hasOverhead(spec.overhead) && !sameAmounts(overhead, spec.overhead))
      return "pod rejected: Pod's Overhead doesn't match RuntimeClass's defined Overhead";
    for (const [key, value] of Object.entries(runtime.scheduling?.nodeSelector ?? {})) {
      const own = labelOf(spec.nodeSelector, key) ?? value;
      if (own !== value)
        return `conflict: runtimeClass.scheduling.nodeSelector[${key}] = ${value}; pod.spec.nodeSelector[${key}] = ${own}`;
    }
    return { fields: { ...priority, ...(overhead && { overhead }) }, scheduling: runtime.scheduling };
  }

  #priorityOf(spec: PodSpec): ClassDefaults['fields'] | string {
    const priorityClassName = spec.priorityClassName || this.globalDefault()?.name;
    const found = priorityClassName ? this.priorityClass(priorityClassName) : {};
    if (!found) return `no PriorityClass with name ${priorityClassName} was found`;
    const { value: priority = 0, preemptionPolicy = 'PreemptLowerPriority' } = found;
    const clash = (what: string, stated: unknown, computed: unknown) =>
      `the ${what} (${stated}) must not be provided in pod spec; priority admission controller computed ${computed} from the given PriorityClass name`;
    if ((spec.priority ?? priority) !== priority) return clash('integer value of priority', spec.priority, priority);
    if ((spec.preemptionPolicy ?? preemptionPolicy) !== preemptionPolicy)
      return clash('string value of PreemptionPolicy', spec.preemptionPolicy, preemptionPolicy);
    return { ...(priorityClassName && { priorityClassName }), priority, preemptionPolicy };
  }
}
