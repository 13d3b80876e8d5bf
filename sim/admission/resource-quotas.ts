import { Refusal } from '../cluster/api-admission.ts';
import type { ApiObject } from '../cluster/api-object.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Observer } from '../cluster/events.ts';
import { type AdmittedTemplate, type Shape, UNSHARED } from '../cluster/shape.ts';
import { type Draws, NO_DRAWS } from '../model/draws.ts';
import { MINUTE } from '../model/duration.ts';
import { compareText, type Manifest } from '../model/meta.ts';
import type { ResourceQuota } from '../model/policy.ts';
import { forbidden, forbiddenText } from './checks.ts';
import { usageOf } from './object-usage.ts';
import { isAlreadyAdmitted } from './pod-admission.ts';
import { type Charge, exceeds, isOfPods, type Meter, POD_COUNT, Quota } from './quota.ts';

/** How often the quota controller counts everything again. */
const RESYNC_PERIOD = 5 * MINUTE;
const NO_CHARGES: readonly Charge[] = [];
/** The API server's own Service, which is always there. */
const API_SERVICE: Manifest = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'kubernetes' } };

/** What the pods of one template and QoS class owe to their namespace's quotas. */
interface Bill {
  quotas: NamespaceQuotas;
  refusal: Refusal | undefined;
  charges: Charge[];
  /** The charges that end when a pod stops, and those that last as long as it is stored. */
  whileActive: Charge[];
  whileStored: Charge[];
}

class NamespaceQuotas {
  /** In order of name. */
  readonly quotas: readonly Quota[];
  readonly #bills = [new WeakMap<AdmittedTemplate, Bill>(), new WeakMap<AdmittedTemplate, Bill>()];
  readonly #objectCharges = new WeakMap<Manifest, readonly Charge[]>();
  /** The entries that objects other than pods can add to. Scopes match only pods. */
  readonly #objectMeters: readonly Meter[];

  constructor(quotas: readonly Quota[]) {
    this.quotas = quotas.toSorted((a, b) => compareText(a.name, b.name));
    const unscoped = this.quotas.flatMap((quota) => (quota.scopes.length === 0 ? quota.meters : []));
    this.#objectMeters = unscoped.filter(({ name }) => !isOfPods(name));
  }

  billOf({ admitted, qos }: Shape): Bill {
    const bills = this.#bills[qos === 'BestEffort' ? 1 : 0];
    const known = bills.get(admitted);
    if (known) return known;
    const bill = this.#drawUpBill(admitted, qos === 'BestEffort');
    bills.set(admitted, bill);
    return bill;
  }

  /** Apart from `billOf`, whose every call would otherwise allocate for these closures. */
  #drawUpBill(admitted: AdmittedTemplate, isBestEffort: boolean): Bill {
    const quotas = this.quotas.filter((quota) => quota.covers(admitted, isBestEffort));
    const [unstated] = quotas.flatMap((quota) => quota.unstatedIn(admitted.resources) ?? []);
    const charges = quotas.flatMap((quota) => quota.chargesFor(admitted.resources));
    return {
      quotas: this,
      refusal: unstated ? forbidden('Pod', unstated) : undefined,
      charges,
      whileActive: charges.filter(({ meter }) => meter.name !== POD_COUNT),
      whileStored: charges.filter(({ meter }) => meter.name === POD_COUNT),
    };
  }

  chargesOf(manifest: Manifest): readonly Charge[] {
    let charges = this.#objectMeters.length === 0 ? NO_CHARGES : this.#objectCharges.get(manifest);
    if (charges) return charges;
    const usage = usageOf(manifest);
    charges = this.#objectMeters.flatMap((meter) => {
      const amount = usage.get(meter.name);
      return amount ? [{ meter, amount }] : [];
    });
    this.#objectCharges.set(manifest, charges);
    return charges;
  }

  refusalOf(kind: string, charges: readonly Charge[], draws: Draws): Refusal | undefined {
    for (let next = 0; next < charges.length; next++)
      if (exceeds(charges[next], draws)) return this.#refuse(kind, charges, draws, charges[next].meter);
    return undefined;
  }

  #refuse(kind: string, charges: readonly Charge[], draws: Draws, exceeded: Meter): Refusal {
    const quota = () => this.quotas.find(({ meters }) => meters.includes(exceeded));
    const message = (name: string) => forbiddenText(kind, name, quota()?.excessText(charges, draws) ?? '');
    const fitsAlone = charges.every(({ meter, amount }) => amount.milli(draws) <= meter.hard.milli());
    return new Refusal('ExceededQuota', message, fitsAlone);
  }
}

function pay(charges: readonly Charge[] | undefined, draws: Draws, sign: number): void {
  if (charges)
    for (let next = 0; next < charges.length; next++) charges[next].meter.add(charges[next].amount, draws, sign);
}

/** The ResourceQuota admission plugin, and the controller that keeps its usage. */
export class ResourceQuotas {
  readonly #cluster: Cluster;
  readonly #quotas = new Map<string, Map<ApiObject<ResourceQuota>, Quota>>();
  /** Counted on first use after a change, so that many changes at once cost one pass. */
  readonly #counted = new Map<string, NamespaceQuotas>();
  readonly #stale = new Set<string>();
  /** By shape, as long as no quota changes. */
  #bills: (Bill | undefined)[] = [];
  /** Pods that are stuck terminating, and so hold no quota. */
  readonly #writtenOff = new Set<number>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    const changed = (object: ApiObject<ResourceQuota>) => this.#changed(object);
    cluster.objects.of<ResourceQuota>('ResourceQuota').watch({
      added: changed,
      updated: changed,
      deleted: changed,
      status: (object) => {
        this.#recount();
        return this.#quotas.get(object.namespace)?.get(object)?.status();
      },
    });
  }

  checkPod(shape: Shape): Refusal | undefined {
    if (this.#quotas.size === 0 || isAlreadyAdmitted(shape.admitted.template)) return undefined;
    if (this.#stale.size > 0) this.#recount();
    const bill = this.#billFor(shape);
    return bill && (bill.refusal ?? bill.quotas.refusalOf('Pod', bill.charges, shape.draws));
  }

  checkChange(shape: Shape, previous: Shape): Refusal | undefined {
    this.#recount();
    const quotas = this.#counted.get(shape.admitted.template.namespace);
    if (!quotas) return undefined;
    const paid = new Set(quotas.billOf(previous).charges.map(({ meter }) => meter));
    const added = quotas.billOf(shape).charges.filter(({ meter }) => !paid.has(meter));
    return quotas.refusalOf('Pod', added, shape.draws);
  }

  checkObject(manifest: Manifest): Refusal | undefined {
    const { namespace = '' } = manifest.metadata;
    if (!this.#quotas.has(namespace)) return undefined;
    if (this.#stale.has(namespace)) this.#recount();
    const quotas = this.#counted.get(namespace);
    return quotas?.refusalOf(manifest.kind, quotas.chargesOf(manifest), NO_DRAWS);
  }

  #changed(object: ApiObject<ResourceQuota>): void {
    const { namespace } = object;
    if (this.#quotas.size === 0) this.#cluster.watch(this.#observer());
    const quotas = this.#quotas.get(namespace) ?? new Map<ApiObject<ResourceQuota>, Quota>();
    if (object.isDeleted) quotas.delete(object);
    else quotas.set(object, new Quota(object));
    this.#quotas.set(namespace, quotas);
    this.#counted.delete(namespace);
    this.#bills = [];
    this.#stale.add(namespace);
  }

  #recount(): void {
    if (this.#stale.size === 0) return;
    const { pods, objects } = this.#cluster;
    for (const namespace of this.#stale) {
      const quotas = new NamespaceQuotas([...(this.#quotas.get(namespace)?.values() ?? [])]);
      for (const quota of quotas.quotas) for (const meter of quota.meters) meter.used = 0;
      if (namespace === 'default' && !objects.of('Service').get('kubernetes', namespace))
        pay(quotas.chargesOf(API_SERVICE), NO_DRAWS, 1);
      this.#counted.set(namespace, quotas);
    }
    for (const pod of pods.list()) if (this.#stale.has(pods.namespace(pod))) this.#countPod(pod, 1);
    for (const { all } of objects.kinds.values())
      for (const object of all) if (this.#stale.has(object.namespace)) this.#countObject(object.manifest, 1);
    this.#stale.clear();
  }

  #billFor(shape: Shape): Bill | undefined {
    const { id } = shape;
    const known = id !== UNSHARED && id < this.#bills.length ? this.#bills[id] : undefined;
    if (known !== undefined) return known;
    const bill = this.#counted.get(shape.admitted.template.namespace)?.billOf(shape);
    if (bill && id !== UNSHARED) this.#bills[id] = bill;
    return bill;
  }

  #countPod(pod: number, sign: number): void {
    const { pods } = this.#cluster;
    const holdsQuota = pods.isActive(pod) && !(this.#writtenOff.size > 0 && this.#writtenOff.has(pod));
    const bill = this.#billFor(pods.shape[pod]);
    pay(holdsQuota ? bill?.charges : bill?.whileStored, pods.shape[pod].draws, sign);
  }

  #release(pod: number): void {
    const shape = this.#cluster.pods.shape[pod];
    pay(this.#billFor(shape)?.whileActive, shape.draws, -1);
  }

  #countObject(manifest: Manifest, sign: number): void {
    pay(this.#counted.get(manifest.metadata.namespace ?? '')?.chargesOf(manifest), NO_DRAWS, sign);
  }

  /** A pod on a dead node stops counting at the first resync after twice its grace period. */
  #writeOffIfStuck(pod: number): void {
    const { pods, nodes, engine } = this.#cluster;
    const { deletedAt, gracePeriod = 0 } = pods.details(pod);
    if (deletedAt === undefined || nodes.isResponding[pods.node(pod)]) return;
    const sequence = pods.sequence(pod);
    const due = Math.max(engine.now, deletedAt + 2 * gracePeriod);
    engine.call(Math.ceil(due / RESYNC_PERIOD) * RESYNC_PERIOD, () => {
      if (pods.sequence(pod) !== sequence || !pods.isActive(pod) || this.#writtenOff.has(pod)) return;
      this.#writtenOff.add(pod);
      this.#release(pod);
    });
  }

  #observer(): Observer {
    const { pods } = this.#cluster;
    return {
      podCreated: (pod) => this.#countPod(pod, 1),
      podUpdating: (pod) => this.#countPod(pod, -1),
      podUpdated: (pod) => this.#countPod(pod, 1),
      podTerminating: (pod) => this.#writeOffIfStuck(pod),
      podStopped: (pod) => {
        if (this.#writtenOff.size === 0 || !this.#writtenOff.delete(pod)) this.#release(pod);
      },
      podRemoved: (pod) => this.#countPod(pod, -1),
      nodeResponseChanged: (node) => {
        for (const pod of pods.on(node)) this.#writeOffIfStuck(pod);
      },
      objectAdded: ({ manifest }) => this.#countObject(manifest, 1),
      objectUpdated: ({ kind, manifest }, previous) => {
        if (kind !== 'Service' && kind !== 'PersistentVolumeClaim') return;
        this.#countObject(previous, -1);
        this.#countObject(manifest, 1);
      },
      objectDeleted: ({ manifest }) => this.#countObject(manifest, -1),
    };
  }
}
