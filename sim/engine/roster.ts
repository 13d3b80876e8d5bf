export const NO_SLOT = -1;

/** A collection whose members remember their slots, which spares the hashing of a `Set` as many come and go. */
export class Roster<Member extends { readonly sequence: number }> {
  size = 0;
  readonly #members: (Member | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  #ordered: readonly Member[] | undefined = undefined;

  /** Slots are reused, so this may be a later member. */
  at(slot: number): Member | undefined {
    return slot >= 0 && slot < this.#members.length ? this.#members[slot] : undefined;
  }

  /** Returns its slot. */
  add(member: Member): number {
    const slot = this.#freeSlots.pop() ?? this.#members.length;
    this.#members[slot] = member;
    this.size++;
    this.#ordered = undefined;
    return slot;
  }

  /** The slot must be in use. */
  free(slot: number): void {
    this.#members[slot] = undefined;
    this.#freeSlots.push(slot);
    this.size--;
    this.#ordered = undefined;
  }

  /** By sequence. Later changes leave the list as it is. */
  inOrder(): readonly Member[] {
    this.#ordered ??= this.#members.filter((member) => member !== undefined).sort((a, b) => a.sequence - b.sequence);
    return this.#ordered;
  }
}
