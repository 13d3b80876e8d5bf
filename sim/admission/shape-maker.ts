import { Refusal } from '../cluster/api-admission.ts';
import { CPU, MEMORY, PODS, type ResourceIndex } from '../cluster/resources.ts';
import { type AdmittedTemplate, type Shape, UNSHARED } from '../cluster/shape.ts';
import { type Drawn, type Draws, NO_DRAWS } from '../model/draws.ts';
import { isBytes } from '../model/quantity.ts';
import type { Amount, Amounts } from './amount.ts';

/** Past this many for one template, shapes are made afresh for each submission. */
const MOST_SHARED_SHAPES = 2048;
const VECTORS_PER_SLAB = 128;

/** Returns the API server's refusal of a pod with these draws, if it has one. */
export type Verdict = (draws: Draws) => Refusal | undefined;

type Blank = { -readonly [Field in keyof Shape]: Shape[Field] } & { draws: number[] };

/** How many values a variable can take. A trace's are unknown, and in practice few. */
function varietyOf({ distribution, unit }: Drawn): number {
  if (!distribution) return 1;
  const { family, parameters } = distribution;
  if (family === 'choice' || family === 'fixed') return parameters.length;
  return family === 'uniform' ? 1 + (parameters[1] - parameters[0]) / (isBytes(unit) ? 2 ** 20 : 1) : Infinity;
}

/** The scheduler counts millicores, and whole units of anything else. */
function schedulerAmount(resource: number, amount: Amount | undefined, draws: Draws): number {
  const milli = amount?.milli(draws) ?? 0;
  return resource === CPU ? milli : Math.ceil(milli / 1000);
}

/** Makes the shapes of one admitted template, and shares those that come up again. */
export class ShapeMaker {
  readonly #admitted: AdmittedTemplate;
  readonly #verdicts: readonly Verdict[];
  readonly #nextId: () => number;
  readonly #resourceIds: number[];
  readonly #requests: Amount[];
  readonly #vectorLength: number;
  readonly #scoringCpu: Amount | undefined;
  readonly #scoringMemory: Amount | undefined;
  /** Absent unless it differs from those. */
  readonly #resident: Amounts | undefined;
  /** The draws that requests and limits depend on. */
  readonly #slots: number[];
  /** By a hash of those draws. Absent if they can take too many values. */
  readonly #shared: Map<number, Shape> | undefined;
  /** The pods of one Job come in a row, with the same draws. */
  #last: Shape | undefined;
  #slab: ArrayBuffer | undefined;
  #slabFree = 0;

  constructor(admitted: AdmittedTemplate, verdicts: readonly Verdict[], index: ResourceIndex, nextId: () => number) {
    const { containers, podLevel, total, scoring, resident } = admitted.resources;
    const variables = new Set<Drawn>();
    for (const { requests, limits } of podLevel ? [...containers, podLevel] : containers)
      for (const amount of [...requests.values(), ...limits.values()])
        if (amount.isDrawn) for (const variable of amount.variables) variables.add(variable);
    const variety = [...variables].reduce((product, variable) => product * varietyOf(variable), 1);
    this.#admitted = admitted;
    this.#verdicts = verdicts;
    this.#nextId = nextId;
    this.#resourceIds = [...total.requests.keys()].map((name) => index.idOf(name));
    this.#requests = [...total.requests.values()];
    this.#vectorLength = Math.max(PODS, ...this.#resourceIds) + 1;
    this.#scoringCpu = scoring.get('cpu');
    this.#scoringMemory = scoring.get('memory');
    this.#resident = resident === scoring ? undefined : resident;
    this.#slots = [...variables].map(({ slot }) => slot);
    this.#shared = variables.size > 0 && variety <= MOST_SHARED_SHAPES ? new Map() : undefined;
  }

  shapeOf(draws: Draws): Shape | Refusal {
    const last = this.#last;
    if (last !== undefined && this.#isFor(last, draws)) {
      last.isSole = false;
      return last;
    }
    const shape = this.#shared ? this.#findShared(this.#shared, draws) : this.#make(draws, this.#slots.length === 0);
    if (!(shape instanceof Refusal)) this.#last = shape;
    return shape;
  }

  #isFor(shape: Shape, draws: Draws): boolean {
    const slots = this.#slots;
    for (let next = 0; next < slots.length; next++) if (shape.draws[slots[next]] !== draws[slots[next]]) return false;
    return true;
  }

  #findShared(shared: Map<number, Shape>, draws: Draws): Shape | Refusal {
    let key = 0;
    for (const slot of this.#slots) key = Math.imul(key ^ draws[slot] ^ (draws[slot] / 2 ** 20), 0x9e3779b1) >>> 2;
    for (let known = shared.get(key); known; known = shared.get(++key)) if (this.#isFor(known, draws)) return known;
    const hasRoom = shared.size < MOST_SHARED_SHAPES;
    const shape = this.#make(draws, hasRoom);
    if (hasRoom && !(shape instanceof Refusal)) shared.set(key, shape);
    return shape;
  }

  /** A vector with a buffer of its own costs the garbage collector half as much again. */
  #vectorFromSlab(): Float64Array {
    const bytes = this.#vectorLength * Float64Array.BYTES_PER_ELEMENT;
    if (!this.#slab || this.#slabFree === 0) {
      // A template that is submitted once gets room for one.
      this.#slabFree = Math.min(2 * (this.#slab?.byteLength ?? bytes / 2), VECTORS_PER_SLAB * bytes);
      this.#slab = new ArrayBuffer(this.#slabFree);
    }
    this.#slabFree -= bytes;
    return new Float64Array(this.#slab, this.#slabFree, this.#vectorLength);
  }

  #make(draws: Draws, isShared: boolean): Shape | Refusal {
    const verdicts = this.#verdicts;
    for (let next = 0; next < verdicts.length; next++) {
      const refusal = verdicts[next](draws);
      if (refusal) return refusal;
    }
    const spare = isShared ? undefined : this.#admitted.spareShapes.pop();
    const shape = (spare?.isSole === true ? spare : this.#blank(draws, isShared)) as Blank;
    const { requests } = shape;
    const ids = this.#resourceIds;
    const resident = this.#resident;
    for (let next = 0; next < ids.length; next++)
      requests[ids[next]] = schedulerAmount(ids[next], this.#requests[next], draws);
    requests[PODS] = 1;
    for (let next = 0; next < this.#slots.length; next++) shape.draws[this.#slots[next]] = draws[this.#slots[next]];
    shape.scoringCpu = schedulerAmount(CPU, this.#scoringCpu, draws);
    shape.scoringMemory = schedulerAmount(MEMORY, this.#scoringMemory, draws);
    shape.residentCpu = resident ? schedulerAmount(CPU, resident.get('cpu'), draws) : shape.scoringCpu;
    shape.residentMemory = resident ? schedulerAmount(MEMORY, resident.get('memory'), draws) : shape.scoringMemory;
    shape.qos = this.#admitted.resources.qos(draws);
    return shape;
  }

  #blank(draws: Draws, isShared: boolean): Shape {
    return {
      id: isShared ? this.#nextId() : UNSHARED,
      admitted: this.#admitted,
      requests: isShared ? new Float64Array(this.#vectorLength) : this.#vectorFromSlab(),
      scoringCpu: 0,
      scoringMemory: Number.NaN,
      residentCpu: 0,
      residentMemory: Number.NaN,
      qos: 'BestEffort',
      draws: this.#slots.length === 0 ? NO_DRAWS : draws.slice(),
      isSole: !isShared,
    };
  }
}
