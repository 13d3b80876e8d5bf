import type { Engine } from '../engine/engine.ts';
import { MINUTE, parseDuration } from '../model/duration.ts';
import type { KueueConfiguration } from '../model/kueue-configuration.ts';
import type { Usage } from './quota.ts';

export interface AdmissionFairSharing {
  readonly halfLife: number;
  readonly interval: number;
  readonly weights: ReadonlyMap<string, number>;
}

export function admissionFairSharingOf(
  config: NonNullable<KueueConfiguration['admissionFairSharing']>,
): AdmissionFairSharing {
  return {
    halfLife: parseDuration(config.usageHalfLifeTime ?? 0),
    interval: parseDuration(config.usageSamplingInterval ?? 0) || 5 * MINUTE,
    weights: new Map(Object.entries(config.resourceWeights ?? {})),
  };
}

/** In thousandths of a core, a byte or a device, to which Kueue truncates every step. */
interface Account {
  readonly weight: number;
  admitted: number;
  consumed: number;
}

function thousandthsOf(resource: string, amount: number): number {
  return resource === 'cpu' ? amount : amount * 1000;
}

/** A LocalQueue's decayed usage. Kueue samples it on a timer; here the samples are caught up when it is read. */
export class Consumption {
  weight = 1;
  readonly #engine: Engine;
  readonly #settings: AdmissionFairSharing;
  readonly #accounts = new Map<string, Account>();
  #sampledAt: number;
  #total = 0;

  constructor(engine: Engine, settings: AdmissionFairSharing) {
    this.#engine = engine;
    this.#settings = settings;
    this.#sampledAt = engine.now;
  }

  /** Weighted by resource, over the queue's own weight. */
  usage(): number {
    this.#catchUp();
    return this.#total / this.weight;
  }

  /** In thousandths, by resource. */
  status(): { consumed: [string, number][]; sampledAt: number } {
    this.#catchUp();
    return {
      consumed: [...this.#accounts].map(([name, { consumed }]) => [name, consumed]),
      sampledAt: this.#sampledAt,
    };
  }

  change({ quotas, amounts }: Usage, sign: number): void {
    this.#catchUp();
    for (const [i, { resource }] of quotas.entries())
      this.#accountOf(resource).admitted += sign * thousandthsOf(resource, amounts[i]);
  }

  /** An admission takes a sample, and is charged one interval at once, so that a queue cannot flood between samples. */
  chargeEntry({ quotas, amounts }: Usage): void {
    const rate = this.#rateOver(this.#settings.interval);
    this.#sample(this.#engine.now - this.#sampledAt);
    for (const [i, { resource }] of quotas.entries())
      this.#accountOf(resource).consumed += Math.trunc(thousandthsOf(resource, amounts[i]) * rate);
    this.#sumUp();
  }

  #accountOf(resource: string): Account {
    const account = this.#accounts.get(resource) ?? {
      weight: this.#settings.weights.get(resource) ?? 1,
      admitted: 0,
      consumed: 0,
    };
    this.#accounts.set(resource, account);
    return account;
  }

  #catchUp(): void {
    const { interval } = this.#settings;
    const due = this.#engine.now - ((this.#engine.now - this.#sampledAt) % interval);
    if (due === this.#sampledAt) return;
    while (this.#sampledAt < due && this.#sample(interval));
    this.#sampledAt = due;
    this.#sumUp();
  }

  /** Returns whether anything changed. */
  #sample(elapsed: number): boolean {
    const rate = this.#rateOver(elapsed);
    let hasChanged = false;
    for (const account of this.#accounts.values()) {
      const consumed = Math.trunc(account.consumed * (1 - rate)) + Math.trunc(account.admitted * rate);
      hasChanged ||= consumed !== account.consumed;
      account.consumed = consumed;
    }
    this.#sampledAt += elapsed;
    return hasChanged;
  }

  #rateOver(elapsed: number): number {
    const { halfLife } = this.#settings;
    return halfLife === 0 ? 0 : 1 - Math.exp((-Math.LN2 * elapsed) / halfLife);
  }

  #sumUp(): void {
    this.#total = 0;
    for (const { weight, consumed } of this.#accounts.values()) this.#total += (weight * consumed) / 1000;
  }
}
