import type { ApiObject } from '../../sim/cluster/api-object.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { DrainRecord, Observer } from '../../sim/cluster/events.ts';
import { SECOND } from '../../sim/model/duration.ts';
import { addTo, entryOf } from '../maps.ts';
import type { DrainSummary, ServiceSummary } from '../summary.ts';

/** One service. Its first rise to full strength is no outage. */
class Availability {
  desired = 0;
  ready = 0;
  #minReady = 0;
  #stage: 'never up' | 'rising' | 'up' = 'never up';
  #since = 0;
  #down = 0;
  #degraded = 0;

  set(ready: number, desired: number, now: number): void {
    this.#advance(now);
    if (this.#stage === 'up' || ready < this.ready) {
      this.#stage = 'up';
      this.#minReady = Math.min(this.#minReady, ready);
    } else if (ready > 0) {
      this.#stage = ready < desired ? 'rising' : 'up';
      this.#minReady = ready;
      if (ready >= desired) this.#degraded = 0;
    }
    this.ready = ready;
    this.desired = desired;
  }

  /** It was deleted, and is missed by nobody. */
  retire(now: number): void {
    this.#advance(now);
    if (this.#stage !== 'never up') this.ready = this.desired = 0;
  }

  summary(end: number): ServiceSummary {
    this.#advance(end);
    return {
      desired: this.desired,
      ready: this.ready,
      minReady: this.#stage === 'never up' && this.desired > 0 ? null : this.#minReady,
      secondsDown: this.#down / SECOND,
      secondsDegraded: this.#degraded / SECOND,
    };
  }

  #advance(now: number): void {
    if (now <= this.#since) return;
    if (this.#stage !== 'never up' && this.ready < this.desired) {
      this.#degraded += now - this.#since;
      if (this.ready === 0) this.#down += now - this.#since;
    }
    this.#since = now;
  }
}

/** Follows one cluster's services and drains. */
export class ServiceMetrics implements Observer {
  /** Over all services, now. */
  readyPods = 0;
  missingPods = 0;
  readonly #cluster: Cluster;
  readonly #services = new Map<ApiObject, Availability>();
  readonly #drains: DrainRecord[] = [];

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  serviceChanged(service: ApiObject, ready: number, desired: number): void {
    if (service.isDeleted) return;
    const availability = entryOf(this.#services, service, () => new Availability());
    this.#count(availability, -1);
    availability.set(ready, desired, this.#cluster.engine.now);
    this.#count(availability, 1);
  }

  objectDeleted(object: ApiObject): void {
    const availability = this.#services.get(object);
    if (!availability) return;
    this.#count(availability, -1);
    availability.retire(this.#cluster.engine.now);
  }

  #count({ ready, desired }: Availability, sign: number): void {
    this.readyPods += sign * ready;
    this.missingPods += sign * Math.max(0, desired - ready);
  }

  drainBegan(drain: DrainRecord): void {
    this.#drains.push(drain);
  }

  /** By `NAMESPACE/NAME`, after the cluster's name in a worker. A name that comes twice is numbered. */
  services(): Map<string, ServiceSummary> {
    const { engine, spec } = this.#cluster;
    const summaries = new Map<string, ServiceSummary>();
    const uses = new Map<string, number>();
    for (const [{ namespace, name }, availability] of this.#services) {
      const key = [spec.clusterName, namespace, name].filter(Boolean).join('/');
      addTo(uses, key);
      summaries.set(summaries.has(key) ? `${key}#${uses.get(key)}` : key, availability.summary(engine.now));
    }
    return summaries;
  }

  drains(): DrainSummary[] {
    return this.#drains.map(({ command, startedAt, endedAt, hasFinished, blockedBy }) => ({
      command,
      startedAt: startedAt / SECOND,
      seconds: ((endedAt >= 0 ? endedAt : this.#cluster.engine.now) - startedAt) / SECOND,
      finished: hasFinished,
      blockedBy: [...blockedBy],
    }));
  }
}
