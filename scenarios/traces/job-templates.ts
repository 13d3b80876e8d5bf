import { KueueLabel } from '../../sim/kueue/integrations/labels.ts';
import type { Drawn, WorkTemplate } from '../../sim/model/draws.ts';
import type { LabelSelector } from '../../sim/model/meta.ts';
import { ValueError } from '../../sim/model/value-error.ts';
import { InputError } from '../input-error.ts';
import { parseSelector } from '../kubectl/selector.ts';
import { suggest } from '../nearest-name.ts';
import { type RawObject, textAt } from '../read/document.ts';
import { fillTemplate, variablesOf } from './fill-template.ts';
import type { JobKind, Place, RecordedPodSet } from './history.ts';
import { toDnsLabel } from './job-names.ts';
import type { TraceObject } from './schema.ts';

const POD_CLASSES = [
  { field: 'priorityClassName', kind: 'PriorityClass' },
  { field: 'runtimeClassName', kind: 'RuntimeClass' },
];

/** What a trace needs from the scenario around it. */
export interface TraceContext {
  /** The names of the objects of a kind without namespaces. */
  namesOf(kind: string): ReadonlySet<string>;
  /** Checks a manifest that holds `variables`, and reports its errors. It has a place if a cluster recorded it. */
  decodeWork(raw: RawObject, className: string, variables: Drawn[], recordedAt?: Place): WorkTemplate | undefined;
  /** Adds an object that exists before time 0. */
  define(raw: RawObject, place: Place): void;
  warn(message: string): void;
}

/** Makes the manifest that each kind of job in a history shares. */
export class JobTemplates {
  readonly #trace: TraceObject;
  readonly #namespace: string;
  readonly #context: TraceContext;
  readonly #definedClasses = new Set<string>();
  readonly #missingClasses = new Set<string>();

  constructor(trace: TraceObject, namespace: string, context: TraceContext) {
    this.#trace = trace;
    this.#namespace = textAt(trace.spec.template, 'metadata', 'namespace') ?? namespace;
    this.#context = context;
  }

  namespaceOf({ profile }: JobKind): string {
    return toDnsLabel(profile.namespace ?? '') || this.#namespace;
  }

  templateOf(kind: JobKind): WorkTemplate | undefined {
    const { metadata, spec } = this.#trace;
    const { profile, resources, place } = kind;
    const queue = profile.queue ?? spec.queue ?? textAt(spec.template, 'metadata', 'labels', KueueLabel.Queue);
    const { priorityClassName, workloadClass } = this.#priorityOf(kind, queue !== undefined);
    const variables = variablesOf(profile.podSets ? [] : resources);
    const filling = {
      name: metadata.name,
      namespace: this.namespaceOf(kind),
      labels: {
        ...(queue && { [KueueLabel.Queue]: queue }),
        ...(workloadClass && { [KueueLabel.PriorityClass]: workloadClass }),
      },
      gang: profile.gang,
      priorityClassName,
      nodeSelector: profile.nodeSelector === undefined ? undefined : selectorOf(profile.nodeSelector, place),
      podSets: profile.podSets?.map((podSet) => this.#withoutMissingClasses(podSet)),
    };
    const manifest = fillTemplate(spec.template, filling, variables);
    return this.#context.decodeWork(manifest, profile.class ?? metadata.name, variables, profile.podSets && place);
  }

  /** Queued jobs get their priority in Kueue, and the others in the scheduler. */
  #priorityOf({ profile, place }: JobKind, isQueued: boolean): { priorityClassName?: string; workloadClass?: string } {
    const { priority, recordedPriority } = profile;
    if (priority === undefined) return {};
    const [workloadClasses, podClasses] = ['WorkloadPriorityClass', 'PriorityClass'].map((kind) =>
      this.#context.namesOf(kind),
    );
    if (typeof priority === 'string') {
      if (isQueued && workloadClasses.has(priority)) return { workloadClass: priority };
      if (this.#exists('PriorityClass', priority)) return { priorityClassName: priority };
    }
    const value = typeof priority === 'number' ? priority : recordedPriority;
    if (value !== undefined) {
      const name = this.#classWithValue(value, isQueued, place);
      return isQueued ? { workloadClass: name } : { priorityClassName: name };
    }
    const kinds = isQueued ? 'WorkloadPriorityClass or PriorityClass' : 'PriorityClass';
    const remedy =
      suggest(String(priority), [...(isQueued ? workloadClasses : []), ...podClasses]) ?? 'define it, or give a number';
    throw new InputError({ ...place, field: 'priority', message: `there is no ${kinds} "${priority}"`, remedy });
  }

  /** The API takes a priority only through a class. */
  #classWithValue(value: number, isQueued: boolean, place: Place): string {
    const name = `${this.#namespace}-${this.#trace.metadata.name}-priority-${String(value).replace('-', 'minus-')}`
      .slice(-63)
      .replace(/^\W+/, '');
    const [apiVersion, kind] = isQueued
      ? ['kueue.x-k8s.io/v1beta2', 'WorkloadPriorityClass']
      : ['scheduling.k8s.io/v1', 'PriorityClass'];
    if (!this.#definedClasses.has(`${kind}/${name}`))
      this.#context.define({ apiVersion, kind, metadata: { name }, value }, place);
    this.#definedClasses.add(`${kind}/${name}`);
    return name;
  }

  #exists(kind: string, name: string): boolean {
    return (
      this.#context.namesOf(kind).has(name) ||
      (kind === 'PriorityClass' && /^system-(?:node|cluster)-critical$/.test(name))
    );
  }

  /** The API server would refuse every pod that names a class which the scenario lacks. */
  #withoutMissingClasses(podSet: RecordedPodSet): RecordedPodSet {
    const spec = { ...podSet.template.spec };
    for (const { field, kind } of POD_CLASSES) {
      const name = textAt(spec, field);
      if (name === undefined || this.#exists(kind, name)) continue;
      delete spec[field];
      if (!this.#missingClasses.has(`${kind}/${name}`))
        this.#context.warn(`pods that name the ${kind} "${name}" run without it, as the scenario does not define it`);
      this.#missingClasses.add(`${kind}/${name}`);
    }
    return { ...podSet, template: { ...podSet.template, spec } };
  }
}

/** As `-l` takes it; semicolons can stand for the commas that a CSV file would have to quote. */
function selectorOf(text: string, place: Place): LabelSelector {
  try {
    const { matchExpressions = [] } = parseSelector(
      text
        .replaceAll(';', ',')
        .replace(/^\{|\}$|["']/g, '')
        .replace(/\s*:\s*/g, '='),
    );
    const equalities = matchExpressions.filter(({ operator, values }) => operator === 'In' && values?.length === 1);
    return {
      matchLabels: Object.fromEntries(equalities.map(({ key, values = [] }) => [key, values[0]])),
      matchExpressions: matchExpressions.filter((requirement) => !equalities.includes(requirement)),
    };
  } catch (error) {
    throw error instanceof ValueError
      ? new InputError({ ...place, field: 'nodeSelector', message: error.message })
      : error;
  }
}
