import type { Peers, PeerTable } from './peers.ts';
import type { PodQuery, Selection } from './pod-selection.ts';
import type { PodTable } from './pod-table.ts';
import { SlotSet, SlotSets } from './slot-sets.ts';

/** The peers with one value of one label, and the selections that can match no others. */
export class Bucket extends SlotSet {
  selections: Selection[] | undefined = undefined;
  readonly label: string;
  readonly value: string;

  constructor(label: string, value: string) {
    super();
    this.label = label;
    this.value = value;
  }

  get load(): number {
    return this.size + (this.selections?.length ?? 0);
  }
}

/** Stand-ins for labels, which no valid label key can clash with. */
const NAMESPACE = ' namespace';
const EVERY_POD = ' all';
const SMALL_BUCKET = 64;
const FEW_LABELS = 8;

/** Files peers and selections under the values of labels, so that each meets only those that it may match. */
export class LabelIndex {
  readonly #pods: PodTable;
  readonly #peers: PeerTable;
  readonly #buckets = new Map<string, Map<string, Bucket>>();
  /** By the peers' slots. */
  readonly #filed = new SlotSets<Bucket>();

  constructor(pods: PodTable, peers: PeerTable) {
    this.#pods = pods;
    this.#peers = peers;
  }

  slotsIn(bucket: Bucket): number[] {
    return this.#filed.slotsIn(bucket);
  }

  /** Calls back for each selection that may match them. */
  add(peers: Peers, meet: (peers: Peers, selection: Selection) => void): void {
    const isFew = this.#buckets.size <= FEW_LABELS;
    const labels = isFew
      ? this.#buckets.keys()
      : [NAMESPACE, EVERY_POD, ...Object.keys(this.#pods.labels(peers.firstPod))];
    for (const label of labels) {
      const selections = this.#file(peers, label)?.selections;
      if (selections) for (const selection of selections) meet(peers, selection);
    }
  }

  remove({ slot }: Peers): void {
    for (let bucket = this.#filed.pop(slot); bucket; bucket = this.#filed.pop(slot)) this.dropIfEmpty(bucket);
  }

  dropIfEmpty(bucket: Bucket): void {
    if (bucket.load === 0) this.#buckets.get(bucket.label)?.delete(bucket.value);
  }

  /** The first bucket that is small, so that few labels need an index; or else the smallest. */
  bucketFor({ requirements, scopes }: PodQuery): Bucket {
    let best: Bucket | undefined;
    const isSmall = (label: string, value: string) => {
      const bucket = this.#bucket(label, value);
      if (!best || bucket.load < best.load) best = bucket;
      return best.load <= SMALL_BUCKET;
    };
    if (
      !requirements.some(
        ({ key, operator, values }) => operator === 'In' && values?.length === 1 && isSmall(key, values[0]),
      )
    )
      scopes.some(({ names, selector }) => names.length === 1 && !selector && isSmall(NAMESPACE, names[0]));
    return best ?? this.#bucket(EVERY_POD, '');
  }

  /** Returns their bucket for this label, if the label has an index and they have the label. */
  #file({ firstPod, slot }: Peers, label: string): Bucket | undefined {
    const pods = this.#pods;
    const values = this.#buckets.get(label);
    const value =
      label === EVERY_POD ? '' : label === NAMESPACE ? pods.namespace(firstPod) : pods.label(firstPod, label);
    if (value === undefined || !values) return undefined;
    const bucket = bucketIn(values, label, value);
    this.#filed.add(bucket, slot);
    return bucket;
  }

  #bucket(label: string, value: string): Bucket {
    let values = this.#buckets.get(label);
    if (!values) {
      values = new Map();
      this.#buckets.set(label, values);
      for (const peers of this.#peers.all.inOrder()) this.#file(peers, label);
    }
    return bucketIn(values, label, value);
  }
}

function bucketIn(values: Map<string, Bucket>, label: string, value: string): Bucket {
  let bucket = values.get(value);
  if (!bucket) {
    bucket = new Bucket(label, value);
    values.set(value, bucket);
  }
  return bucket;
}
