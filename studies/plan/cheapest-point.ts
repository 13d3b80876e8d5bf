import type { Summary } from '../../reports/summary.ts';
import { leastPassing, lowestBetween, settleAmongNeighbours } from './least-passing.ts';
import type { Point, Trials } from './trials.ts';

interface Candidate {
  point: Point;
  /** On the first seed, and on all that were run. */
  price: number;
  meanPrice: number;
}

/** How many values of a parameter one round looks at, when two parameters vary and when more do. */
const GRID_FOR_TWO = 25;
const GRID_FOR_MORE = 5;
/** Four rounds of two runs tell this many apart. */
const COARSE_STEPS = 80;

export interface Pricing {
  of(point: Point, summaries: readonly Summary[]): number;
  /** Whether more of one parameter can cost less, as when reserved nodes stand in for autoscaled ones. */
  canFall: boolean;
}

/**
 * The parameter with the most values is searched for the least that passes. The others are searched on a grid that
 * narrows around its cheapest point. All that goes by one seed, and only then are the best confirmed on them all.
 * Where the price can fall, each line is also searched above its least passing value.
 */
export class CheapestPoint {
  readonly #trials: Trials;
  readonly #sizes: readonly number[];
  readonly #pricing: Pricing;
  readonly #inner: number;
  readonly #grid: number;
  /** By the positions of the other parameters. Where nothing passes, the inner position is past the end. */
  readonly #screened = new Map<string, Candidate & { least: number }>();

  constructor(trials: Trials, sizes: readonly number[], pricing: Pricing) {
    this.#trials = trials;
    this.#sizes = sizes;
    this.#pricing = pricing;
    this.#inner = sizes.lastIndexOf(Math.max(...sizes));
    this.#grid = sizes.length > 2 ? GRID_FOR_MORE : GRID_FOR_TWO;
  }

  /** Roughly how many runs the search takes. */
  expectedRuns(seeds: number): number {
    const grid = this.#grid;
    const points = (size: number) =>
      size <= grid ? size : grid + (grid - 3) * Math.ceil(Math.log(size / grid) / Math.log(grid / 2));
    const lines = this.#sizes.reduce((product, size, index) => product * (index === this.#inner ? 1 : points(size)), 1);
    const search = 2 * Math.ceil(Math.log(this.#sizes[this.#inner]) / Math.log(3));
    return search + 4 * (lines - 1) + (this.#pricing.canFall ? lines * search : 0) + 4 * seeds;
  }

  async find(): Promise<Point | undefined> {
    if (this.#sizes.length === 1 && !this.#pricing.canFall) return this.#leastValue();
    await this.#explore([]);
    let best: Candidate | undefined;
    for (const { point, price } of [...this.#screened.values()].sort((a, b) => a.price - b.price)) {
      // More seeds can only raise what a line needs.
      if (price >= (best?.price ?? Infinity)) break;
      const confirmed = await this.#confirm(point);
      if (confirmed.meanPrice < (best?.meanPrice ?? Infinity)) best = confirmed;
    }
    return best?.point;
  }

  /** Seeds differ by more than a step of a long range, so one seed is trusted only to find the neighbourhood. */
  async #leastValue(): Promise<Point | undefined> {
    const [size] = this.#sizes;
    const grain = Math.ceil(size / COARSE_STEPS);
    const positionOf = (step: number) => Math.min(size, (step + 1) * grain) - 1;
    const steps = Math.ceil(size / grain);
    const step = await leastPassing((coarse) => this.#trials.screen([positionOf(coarse)]), -1, steps);
    if (step === steps) return undefined;
    const { point, price } = await this.#confirm([step * grain], grain);
    return price === Infinity ? undefined : point;
  }

  /** The lowest price of the points that begin with these positions. */
  async #explore(start: Point): Promise<number> {
    const dimension = start.length;
    if (dimension === this.#sizes.length) return (await this.#screen(start)).price;
    if (dimension === this.#inner) return this.#explore([...start, 0]);
    for (let [low, high] = [0, this.#sizes[dimension] - 1]; ; ) {
      const count = Math.min(this.#grid, high - low + 1);
      // From the top, as what fails with more of this parameter bounds the search with less.
      const positions = Array.from({ length: count }, (_, step) =>
        Math.round(high - ((high - low) * step) / (count - 1 || 1)),
      );
      const prices: number[] = [];
      for (const position of positions) prices.push(await this.#explore([...start, position]));
      const lowest = Math.min(...prices);
      if (count === high - low + 1 || lowest === Infinity) return lowest;
      const best = prices.lastIndexOf(lowest);
      [low, high] = [positions[best + 1] ?? low, positions[best - 1] ?? high];
    }
  }

  async #screen(line: Point): Promise<Candidate> {
    const inner = this.#inner;
    const known = this.#screened.get(line.join());
    if (known) return known;
    const larger = [...this.#screened.values()].filter(({ point }) =>
      point.every((position, index) => position >= line[index]),
    );
    const failing = Math.max(0, ...larger.map(({ least }) => least)) - 1;
    const passes = (position: number) => this.#trials.screen(line.with(inner, position));
    const size = this.#sizes[inner];
    const least = await leastPassing(passes, failing, size, larger.length > 0 ? 1 : Infinity);
    const priceAt = async (position: number) =>
      (await passes(position)) ? this.#priced(line.with(inner, position)).price : Infinity;
    const cheapest = this.#pricing.canFall && least < size ? await lowestBetween(priceAt, least, size - 1) : least;
    const candidate = { ...this.#priced(line.with(inner, cheapest)), least };
    this.#screened.set(line.join(), candidate);
    return candidate;
  }

  async #confirm(screened: Point, stride = 1): Promise<Candidate> {
    const inner = this.#inner;
    const at = (position: number) => this.#priced(screened.with(inner, position));
    const passes = (position: number) => this.#trials.confirm(screened.with(inner, position));
    const least = await leastPassing(passes, screened[inner] - 1, this.#sizes[inner], stride);
    const isBetter = async (position: number) =>
      (await passes(position)) && (!this.#pricing.canFall || at(position).meanPrice <= at(least).meanPrice);
    return at(await settleAmongNeighbours(isBetter, least));
  }

  #priced(point: Point): Candidate {
    if (point[this.#inner] === this.#sizes[this.#inner]) return { point, price: Infinity, meanPrice: Infinity };
    const summaries = this.#trials.summariesAt(point);
    const { of } = this.#pricing;
    return { point, price: of(point, summaries.slice(0, 1)), meanPrice: of(point, summaries) };
  }
}
