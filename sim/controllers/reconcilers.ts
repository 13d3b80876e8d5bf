import type { ApiObject } from '../cluster/api-object.ts';
import { Roster } from '../engine/roster.ts';
import type { Reconciler } from './reconciler.ts';

/** The reconcilers of one kind, by their objects. */
export class Reconcilers<Of extends Pick<Reconciler, 'object' | 'sequence'>> {
  readonly #roster = new Roster<Of>();

  get size(): number {
    return this.#roster.size;
  }

  get(object: ApiObject): Of | undefined {
    const reconciler = this.#roster.at(object.reconcilerSlot);
    return reconciler?.object === object ? reconciler : undefined;
  }

  /** In their objects' order of creation. */
  values(): readonly Of[] {
    return this.#roster.inOrder();
  }

  add(reconciler: Of): void {
    reconciler.object.reconcilerSlot = this.#roster.add(reconciler);
  }

  delete(object: ApiObject): void {
    if (this.get(object)) this.#roster.free(object.reconcilerSlot);
  }
}
