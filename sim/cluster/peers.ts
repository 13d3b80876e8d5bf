import { grown } from '../engine/columns.ts';
import { NO_SLOT, Roster } from '../engine/roster.ts';
import { PodLists } from './pod-lists.ts';
import type { PodOwner } from './pod-owner.ts';
import type { Selection } from './pod-selection.ts';
import { NO_POD, type PodTable } from './pod-table.ts';
import type { AdmittedTemplate } from './shape.ts';

/** Pods of one template that no selector can tell apart, such as those of one Job. Selectors are matched once for them all. */
export class Peers {
  slot = NO_SLOT;
  /** Any one of them. The others follow it in a list. */
  firstPod = NO_POD;
  /** Those that they are in, oldest first; `undefined` until that is worked out again. */
  selections: readonly Selection[] | undefined = undefined;
  readonly sequence: number;
  readonly owner: PodOwner;
  readonly admitted: AdmittedTemplate;

  constructor(pods: PodTable, pod: number) {
    // As it comes from a column of doubles, it would be stored in a box of its own.
    this.sequence = Math.trunc(pods.sequence(pod));
    this.owner = pods.owner[pod];
    this.admitted = pods.shape[pod].admitted;
  }
}

/** A pod's fields. */
const SLOT = 0;
const STANDING = 1;
const FIELDS = 2;

/** Which pods are peers, and how each stands. */
export class PeerTable {
  readonly all = new Roster<Peers>();
  readonly #pods: PodTable;
  readonly #shares: boolean;
  readonly #lists = new PodLists();
  #rows = new Int32Array(0);

  /** Unless it `shares`, each pod is on its own. */
  constructor(pods: PodTable, shares: boolean) {
    this.#pods = pods;
    this.#shares = shares;
  }

  of(pod: number): Peers | undefined {
    return pod * FIELDS < this.#rows.length ? this.all.at(this.#rows[pod * FIELDS + SLOT]) : undefined;
  }

  standingOf(pod: number): number {
    return this.#rows[pod * FIELDS + STANDING];
  }

  setStanding(pod: number, standing: number): void {
    this.#rows[pod * FIELDS + STANDING] = standing;
  }

  /** In no order. */
  addPodsOf({ firstPod }: Peers, pods: number[]): number[] {
    for (let pod = firstPod; pod !== NO_POD; pod = this.#lists.next(pod)) pods.push(pod);
    return pods;
  }

  /** Whether a pod has no peer but itself. */
  isAlone(pod: number): boolean {
    return this.#lists.next(pod) === NO_POD && this.#lists.previous(pod) === NO_POD;
  }

  add(pod: number): Peers {
    if (pod * FIELDS >= this.#rows.length) this.#rows = grown(this.#rows, this.#pods.capacity * FIELDS, NO_SLOT);
    const peers = this.#peersFor(pod);
    this.#rows[pod * FIELDS + SLOT] = peers.slot;
    peers.firstPod = this.#lists.prepend(peers.firstPod, pod);
    return peers;
  }

  remove(pod: number, peers: Peers): void {
    this.#rows[pod * FIELDS + SLOT] = NO_SLOT;
    peers.firstPod = this.#lists.remove(peers.firstPod, pod);
    if (peers.firstPod !== NO_POD) return;
    this.all.free(peers.slot);
    if (peers.owner.openPeers === peers) peers.owner.openPeers = undefined;
  }

  /** See prefetch.ts. */
  prefetch(due: Int32Array, count: number): number {
    let sum = this.#lists.prefetch(due, count);
    for (let next = 0; next < count; next++) sum ^= this.of(due[next])?.firstPod ?? 0;
    for (let next = 0; next < count; next++) {
      const selections = this.of(due[next])?.selections;
      if (selections !== undefined && selections.length > 0) sum ^= selections[0].listeners.length;
    }
    return sum;
  }

  #peersFor(pod: number): Peers {
    const pods = this.#pods;
    const owner = pods.owner[pod];
    const isLikeOthers = owner.podLabels === undefined || owner.labelsPodsAlike === true;
    const mayShare = this.#shares && isLikeOthers && pods.details(pod).labels === undefined;
    const open = mayShare ? owner.openPeers : undefined;
    if (open?.admitted === pods.shape[pod].admitted) return open;
    const peers = new Peers(pods, pod);
    peers.slot = this.all.add(peers);
    if (mayShare) owner.openPeers = peers;
    return peers;
  }
}
