import type { PodChange } from '../../cluster/pod-owner.ts';
import { PodFlag } from '../../cluster/pod-table.ts';
import { matchesSelector } from '../../cluster/selectors.ts';
import { SECOND } from '../../model/duration.ts';
import type { LabelSelector, Labels, Manifest } from '../../model/meta.ts';
import { PodController } from '../pod-controller.ts';
import { Mark } from '../pod-links.ts';

/** Keeps pods running for ever, and tells which are available: ready for `minReadySeconds`. */
export abstract class ServiceController<Type extends Manifest = Manifest> extends PodController<Type> {
  availablePods = 0;
  /** Since when each pod that is ready, but not yet available, has been ready; in that order. */
  readonly #warming = new Map<number, number>();

  abstract get selector(): LabelSelector;
  protected abstract get minReadySeconds(): number;
  /** One of its pods has changed, joined or left. */
  protected abstract track(pod: number, change: PodChange | 'joined'): void;
  protected abstract managePods(): void;

  selects(labels: Labels): boolean {
    return matchesSelector(this.selector, labels);
  }

  protected follow(pod: number, change: PodChange | 'joined', previous: number): void {
    if (change === 'bound') return;
    const { links } = this.loop;
    const { pods, engine } = this.cluster;
    const isReady = links.has(pod, Mark.Ready);
    if (isReady && !(previous & Mark.Ready)) {
      // A pod from a dump was ready before time 0.
      const isOld = engine.now === 0 && pods.shape[pod].admitted.template.metadata.creationTimestamp !== undefined;
      const since = isOld ? -Infinity : change === 'joined' ? pods.startedAt(pod) : engine.now;
      if (since + this.minReadySeconds * SECOND <= engine.now) this.#makeAvailable(pod);
      else this.#warming.set(pod, since);
    } else if (!isReady && previous & Mark.Ready && !this.#warming.delete(pod)) {
      links.marks[pod] &= ~Mark.Available;
      this.availablePods--;
    }
    this.track(pod, change);
    this.requestSync();
  }

  protected reconcilePods(): void {
    for (const [pod, since] of this.#warming) {
      if (since + this.minReadySeconds * SECOND > this.cluster.engine.now) break;
      this.#warming.delete(pod);
      this.#makeAvailable(pod);
      this.track(pod, 'readiness');
    }
    this.managePods();
    if (this.#warming.size === 0) return;
    const [since] = this.#warming.values();
    this.hasCome(this.noticedAt(since + this.minReadySeconds * SECOND));
  }

  /** When it finds out about a pod that becomes available at that time, if nothing else makes it sync. */
  protected noticedAt(time: number): number {
    return time;
  }

  #makeAvailable(pod: number): void {
    this.loop.links.marks[pod] |= Mark.Available;
    this.availablePods++;
  }

  /** Deletes a pod for a rollout or a scale-down. Those end, so a run with no `until` waits for them however long. */
  protected retire(pod: number): void {
    this.cluster.jobs.lastProgressAt = this.cluster.engine.now;
    this.dismiss(pod);
  }

  /** Deletes a pod that has stopped, so that its name or place is free again. */
  protected clearIfStopped(pod: number): void {
    const { pods, lifecycle } = this.cluster;
    if (!pods.isActive(pod) && !pods.has(pod, PodFlag.Deleted)) lifecycle.delete(pod);
  }

  protected override futileFate(pod: number): string | undefined {
    const { pods, engine } = this.cluster;
    const isFleeting = !pods.has(pod, PodFlag.Deleted) && engine.now - pods.startedAt(pod) < SECOND;
    return super.futileFate(pod) ?? (isFleeting ? 'over within a second of starting' : undefined);
  }
}
