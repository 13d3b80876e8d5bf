import type { ApiObject } from '../cluster/api-object.ts';
import { satisfies } from '../cluster/selectors.ts';
import type { AdmittedTemplate } from '../cluster/shape.ts';
import { type Draws, NO_DRAWS } from '../model/draws.ts';
import type { PodAffinity, PodSpec } from '../model/pod.ts';
import type { ResourceQuota, ScopeRequirement } from '../model/policy.ts';
import type { QuantityFormat } from '../model/quantity.ts';
import { type Amount, amountsOf, formatMilli } from './amount.ts';
import { ONE } from './object-usage.ts';
import type { PodResources, Side } from './pod-resources.ts';
import { isCompute, isCpuOrMemory, isExtended, isHugePages } from './resource-names.ts';

export const POD_COUNT = 'count/pods';
/** Of the other qualified names only a pod's requests have a usage: `limits.nvidia.com/gpu` does nothing. */
const COUNTED = /^count\/|\.storageclass\.storage\.k8s\.io\//;

/** One entry of `spec.hard`, and its usage in thousandths. */
export class Meter {
  readonly name: string;
  readonly hard: Amount;
  used = 0;
  /** Usage is printed in the family of the first amount that was added to it. */
  #first = ONE;
  #firstDraws = NO_DRAWS;

  constructor(name: string, hard: Amount) {
    this.name = name;
    this.hard = hard;
  }

  add(amount: Amount, draws: Draws, sign: number): void {
    if (this.used === 0) {
      this.#first = amount;
      this.#firstDraws = draws;
    }
    this.used += sign * amount.milli(draws);
  }

  usedText(): string {
    const format: QuantityFormat = this.#first.format(this.#firstDraws);
    // Usage is stored as text, and bytes that no binary suffix fits read back as decimal.
    return formatMilli(this.used, format === 'BinarySI' && this.used % 1_024_000 !== 0 ? 'DecimalSI' : format);
  }
}

/** What one object adds to one meter. */
export interface Charge {
  meter: Meter;
  amount: Amount;
}

/** Adding nothing is allowed even where the quota is already exceeded. */
export function exceeds({ meter, amount }: Charge, draws: Draws): boolean {
  const milli = amount.milli(draws);
  return milli > 0 && meter.used + milli > meter.hard.milli();
}

export function scopesOf({ spec }: ResourceQuota): ScopeRequirement[] {
  const plain = (spec?.scopes ?? []).map((scopeName) => ({ scopeName, operator: 'Exists' }));
  return [...plain, ...(spec?.scopeSelector?.matchExpressions ?? [])];
}

function crossesNamespaces(affinity: PodAffinity | undefined): boolean {
  const required = affinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const preferred = affinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  return [...required, ...preferred.map(({ podAffinityTerm }) => podAffinityTerm)].some(
    (term) => term.namespaces?.length || term.namespaceSelector,
  );
}

function isInScope({ scopeName, operator, values }: ScopeRequirement, spec: PodSpec, isBestEffort: boolean): boolean {
  switch (scopeName) {
    case 'Terminating':
      return spec.activeDeadlineSeconds !== undefined;
    case 'NotTerminating':
      return spec.activeDeadlineSeconds === undefined;
    case 'BestEffort':
      return isBestEffort;
    case 'NotBestEffort':
      return !isBestEffort;
    case 'CrossNamespacePodAffinity':
      return crossesNamespaces(spec.affinity?.podAffinity) || crossesNamespaces(spec.affinity?.podAntiAffinity);
    case 'PriorityClass':
      if (operator === 'In' || operator === 'NotIn')
        return satisfies({ key: scopeName, operator, values }, spec.priorityClassName || undefined);
      return Boolean(spec.priorityClassName) === (operator === 'Exists');
    default:
      return false;
  }
}

/** The pod's request or limit that a name in `spec.hard` stands for, if any. */
function measuredBy(name: string): { side: Side; resource: string } | undefined {
  const [, side, resource] = /^(?:(requests|limits)\.)?(.*)$/s.exec(name) ?? [];
  if (side === 'limits') return isCompute(resource) ? { side, resource } : undefined;
  const isMeasured = isCompute(resource) || isHugePages(resource) || (side && isExtended(resource));
  return isMeasured ? { side: 'requests', resource } : undefined;
}

const countsPods = (name: string) => name === 'pods' || name === POD_COUNT;

export function isOfPods(name: string): boolean {
  return countsPods(name) || measuredBy(name) !== undefined;
}

/** A ResourceQuota with its usage. */
export class Quota {
  readonly name: string;
  /** In order of name, as messages list them. */
  readonly meters: readonly Meter[];
  readonly scopes: readonly ScopeRequirement[];

  constructor({ name, manifest }: ApiObject<ResourceQuota>) {
    this.name = name;
    this.meters = [...amountsOf(manifest.spec?.hard)].map(([resource, hard]) => new Meter(resource, hard));
    this.scopes = scopesOf(manifest);
  }

  covers({ spec }: AdmittedTemplate, isBestEffort: boolean): boolean {
    return this.scopes.every((scope) => isInScope(scope, spec, isBestEffort));
  }

  chargesFor({ total }: PodResources): Charge[] {
    return this.meters.flatMap((meter) => {
      const measure = measuredBy(meter.name);
      const amount = countsPods(meter.name) ? ONE : measure && total[measure.side].get(measure.resource);
      return amount ? [{ meter, amount }] : [];
    });
  }

  /** A quota on cpu or memory makes every container state it, unless the pod does. */
  unstatedIn({ containers, podLevel }: PodResources): string | undefined {
    if (podLevel && podLevel.requests.size + podLevel.limits.size > 0) return undefined;
    const gaps = this.meters.flatMap(({ name }) => {
      const measure = measuredBy(name);
      if (!measure || !isCpuOrMemory(measure.resource)) return [];
      const silent = containers.filter((one) => !one[measure.side].has(measure.resource)).map((one) => one.name);
      return silent.length > 0 ? [`${name} for: ${silent.sort().join(',')}`] : [];
    });
    return gaps.length > 0 ? `failed quota: ${this.name}: must specify ${gaps.join('; ')}` : undefined;
  }

  excessText(charges: readonly Charge[], draws: Draws): string {
    const exceeded = charges.filter((charge) => this.meters.includes(charge.meter) && exceeds(charge, draws));
    const list = (textOf: (charge: Charge) => string) =>
      exceeded.map((one) => `${one.meter.name}=${textOf(one)}`).join(',');
    const requested = list(({ amount }) => amount.text(draws));
    const used = list(({ meter }) => meter.usedText());
    return `exceeded quota: ${this.name}, requested: ${requested}, used: ${used}, limited: ${list(({ meter }) => meter.hard.text())}`;
  }

  status(): object {
    const counted = this.meters.filter(({ name }) => !name.includes('/') || COUNTED.test(name) || measuredBy(name));
    return {
      hard: Object.fromEntries(this.meters.map(({ name, hard }) => [name, hard.text()])),
      used: Object.fromEntries(counted.map((meter) => [meter.name, meter.usedText()])),
    };
  }
}
