import { UNSHARED } from '../cluster/shape.ts';
import { BoundedScan } from './bounded-scan.ts';
import type { ChangeLog } from './change-log.ts';
import type { Demand } from './demand.ts';
import { ExactScan, type ResourceScan } from './exact-scan.ts';
import type { Nominations } from './nominations.ts';
import type { Profile } from './profile.ts';
import { ScoreCache } from './score-cache.ts';

const MOST_CACHES = 64;
/** So many demands get a cache at their first search, as most runs have few, and keep it while there are no others. */
const FIRST_CACHES = 8;
/** Scoring a changed node costs about as much as bounding 2 to the power of this many. */
const BOUNDS_PER_SCORE = 2;
const LEAST_GAP_ALLOWED = 64;
/** A demand starts from this many times the allowed gap, so that a short burst does not earn it a cache. */
const FIRST_GAP = 4;
/** The mean gap follows the last 2 to the power of this many. */
const GAP_MEMORY = 3;

/** Picks the cheapest way to scan for each demand. */
export class ResourceScans {
  readonly #changes: ChangeLog;
  readonly #nominations: Nominations;
  readonly #usesCaches: boolean;
  readonly #caches: ScoreCache[] = [];
  /** How many have searched. */
  #demandCount = 0;
  readonly #bounded = new Map<Profile, BoundedScan>();

  constructor(changes: ChangeLog, nominations: Nominations, usesCaches: boolean) {
    this.#changes = changes;
    this.#nominations = nominations;
    this.#usesCaches = usesCaches;
  }

  /** `nodesToFind` is about how many nodes the search will look at. */
  for(demand: Demand, nodesToFind: number): ResourceScan {
    if (this.#usesCaches === false) return new ExactScan(demand, this.#nominations);
    const { position } = this.#changes;
    if (demand.lastSearch === 0) this.#demandCount++;
    const allowed = Math.max(LEAST_GAP_ALLOWED, nodesToFind >> BOUNDS_PER_SCORE);
    const gap = Math.min(position - demand.lastSearch, FIRST_GAP * allowed);
    if (demand.lastSearch === 0)
      demand.searchGap = this.#caches.length < FIRST_CACHES && demand.shape.id !== UNSHARED ? 0 : FIRST_GAP * allowed;
    else demand.searchGap += (gap - demand.searchGap) >> GAP_MEMORY;
    demand.lastSearch = position;
    const isOneOfFew = this.#demandCount <= FIRST_CACHES && demand.cacheSlot >= 0;
    return isOneOfFew || demand.searchGap <= allowed ? this.#cacheFor(demand) : this.#boundedFor(demand);
  }

  #cacheFor(demand: Demand): ScoreCache {
    if (demand.cacheSlot < 0) this.#assignCache(demand);
    const cache = this.#caches[demand.cacheSlot];
    cache.sync();
    return cache;
  }

  #assignCache(demand: Demand): void {
    const caches = this.#caches;
    if (caches.length < MOST_CACHES) {
      demand.cacheSlot = caches.push(new ScoreCache(this.#changes, this.#nominations, demand)) - 1;
      return;
    }
    const idlest = caches.reduce((a, b) => (b.demand.lastSearch < a.demand.lastSearch ? b : a));
    demand.cacheSlot = idlest.demand.cacheSlot;
    idlest.demand.cacheSlot = -1;
    idlest.reuseFor(demand);
  }

  #boundedFor(demand: Demand): BoundedScan {
    let scan = this.#bounded.get(demand.profile);
    if (!scan) {
      scan = new BoundedScan(this.#changes, this.#nominations, demand);
      this.#bounded.set(demand.profile, scan);
    }
    return scan.prepare(demand);
  }
}
