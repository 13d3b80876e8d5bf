import type { QosClass } from '../cluster/shape.ts';
import type { Draws } from '../model/draws.ts';
import type { Container, PodSpec, ResourceRequirements } from '../model/pod.ts';
import { Amount, type Amounts, amountsOf, maxOf, NO_AMOUNTS, only, orElse, sumOf } from './amount.ts';
import { isCpuOrMemory, isHugePages, isPodLevel } from './resource-names.ts';

export interface Requirements {
  requests: Amounts;
  limits: Amounts;
}

export type Side = keyof Requirements;

/** Where a container's request or limit came from. */
export type Origin = 'stated' | 'limit' | 'LimitRange';

export interface ContainerResources extends Requirements {
  name: string;
  role: 'container' | 'init' | 'sidecar';
  stated: Requirements;
}

export const NO_REQUIREMENTS: Requirements = { requests: NO_AMOUNTS, limits: NO_AMOUNTS };
const ZERO = Amount.of(0);
const SCORING_DEFAULTS = amountsOf({ cpu: '100m', memory: '200Mi' });

function requirementsOf(resources: ResourceRequirements | undefined): Requirements {
  return resources ? { requests: amountsOf(resources.requests), limits: amountsOf(resources.limits) } : NO_REQUIREMENTS;
}

/** Init containers first, with their resources as written. */
export function statedContainers({ initContainers = [], containers }: PodSpec): ContainerResources[] {
  const read = ({ name, resources }: Container, role: ContainerResources['role']) => {
    const stated = requirementsOf(resources);
    return { name, role, stated, ...stated };
  };
  return [
    ...initContainers.map((container) => read(container, container.restartPolicy === 'Always' ? 'sidecar' : 'init')),
    ...containers.map((container) => read(container, 'container')),
  ];
}

export function statedPodLevel({ resources }: PodSpec): Requirements | undefined {
  return resources && requirementsOf(resources);
}

/** The larger of the main phase, and of each init step with the sidecars that started before it. */
export function aggregate(
  containers: readonly ContainerResources[],
  amountsIn: (container: ContainerResources) => Amounts,
): Amounts {
  let [main, sidecars, init] = [NO_AMOUNTS, NO_AMOUNTS, NO_AMOUNTS];
  for (const container of containers) {
    const amounts = amountsIn(container);
    if (container.role === 'container') main = sumOf(main, amounts);
    else if (container.role === 'sidecar') sidecars = sumOf(sidecars, amounts);
    else init = maxOf(init, sumOf(amounts, sidecars));
  }
  return maxOf(sumOf(main, sidecars), init);
}

/** This happens while the pod is decoded, so a LimitRange's defaults play no part in it. */
function defaultPodLevel(stated: Requirements, containers: readonly ContainerResources[]): Requirements {
  if (stated.requests.size + stated.limits.size === 0) return stated;
  const containerLimits = aggregate(containers, ({ limits }) => limits);
  const limits = orElse(
    stated.limits,
    only(containerLimits, (name) => isHugePages(name) && !stated.requests.has(name)),
  );
  if (limits.size === 0) return stated;
  const containerRequests = only(
    aggregate(containers, ({ requests }) => requests),
    isCpuOrMemory,
  );
  return { limits, requests: orElse(orElse(stated.requests, containerRequests), only(limits, isPodLevel)) };
}

export function originOf({ stated }: { stated: Requirements }, side: Side, resource: string): Origin {
  if (stated[side].has(resource)) return 'stated';
  return side === 'requests' && stated.limits.has(resource) ? 'limit' : 'LimitRange';
}

/** A pod's requests and limits once the API server has filled them in. */
export class PodResources {
  /** Init containers first. */
  readonly containers: readonly ContainerResources[];
  readonly podLevel: Requirements | undefined;
  /** The whole pod's, without overhead: what a LimitRange bounds. */
  readonly own: Requirements;
  /** With overhead: what the scheduler and quotas count. */
  readonly total: Requirements;
  /** What NodeResourcesFit scores it by: its containers and overhead alone, with 100m and 200Mi for what one leaves out. */
  readonly scoring: Amounts;
  /** What it adds to its node's score once it is there. Only now do pod-level requests count. */
  readonly resident: Amounts;
  readonly #qosSums: Amount[];
  /** Empty if some limit is missing, so that the pod cannot be Guaranteed. */
  readonly #qosLimits: Amount[];

  constructor(spec: PodSpec, limitRangeDefaults: Requirements) {
    const decoded = statedContainers(spec).map((one) => ({ ...one, requests: orElse(one.requests, one.limits) }));
    const podLevel = statedPodLevel(spec);
    this.podLevel = podLevel && defaultPodLevel(podLevel, decoded);
    this.containers = decoded.map((container) => ({
      ...container,
      requests: orElse(container.requests, limitRangeDefaults.requests),
      limits: orElse(container.limits, limitRangeDefaults.limits),
    }));
    const ofPod = (side: Side) =>
      orElse(
        this.podLevel?.[side] ?? NO_AMOUNTS,
        aggregate(this.containers, (one) => one[side]),
      );
    const [requests, limits, overhead] = [ofPod('requests'), ofPod('limits'), amountsOf(spec.overhead)];
    this.own = { requests, limits };
    this.total = {
      requests: sumOf(requests, overhead),
      limits: sumOf(
        limits,
        only(overhead, (resource) => limits.has(resource)),
      ),
    };
    const ofContainers = aggregate(this.containers, (one) => orElse(one.requests, SCORING_DEFAULTS));
    this.scoring = sumOf(ofContainers, overhead);
    this.resident = this.podLevel?.requests.size ? orElse(this.total.requests, this.scoring) : this.scoring;

    const judged = this.podLevel ? [this.podLevel] : this.containers;
    const each = (side: Side, resource: string) => judged.map((one) => one[side].get(resource) ?? ZERO);
    const lists = [
      each('requests', 'cpu'),
      each('limits', 'cpu'),
      each('requests', 'memory'),
      each('limits', 'memory'),
    ];
    const qosLimits = [...lists[1], ...lists[3]];
    this.#qosSums = lists.map((list) => list.reduce((sum, amount) => (sum === ZERO ? amount : sum.plus(amount)), ZERO));
    this.#qosLimits = qosLimits.includes(ZERO) ? [] : qosLimits;
  }

  qos(draws: Draws): QosClass {
    const sums = this.#qosSums;
    const cpu = sums[0].milli(draws);
    if (this.#qosLimits.length === 0 && cpu > 0) return 'Burstable';
    const [cpuLimit, memory, memoryLimit] = [sums[1].milli(draws), sums[2].milli(draws), sums[3].milli(draws)];
    if (cpu + cpuLimit + memory + memoryLimit === 0) return 'BestEffort';
    if (this.#qosLimits.length === 0 || cpu !== cpuLimit || memory !== memoryLimit) return 'Burstable';
    return this.#qosLimits.every((limit) => limit.milli(draws) > 0) ? 'Guaranteed' : 'Burstable';
  }
}

function written({ requests, limits }: Requirements, draws: Draws): ResourceRequirements {
  const listOf = (amounts: Amounts) => Object.fromEntries([...amounts].map(([name, one]) => [name, one.text(draws)]));
  return {
    ...(limits.size > 0 && { limits: listOf(limits) }),
    ...(requests.size > 0 && { requests: listOf(requests) }),
  };
}

/** The spec as the API server stores it, with every request and limit written out. */
export function storedSpec(spec: PodSpec, { containers, podLevel }: PodResources, draws: Draws): PodSpec {
  const fill = (list: readonly Container[], first: number) =>
    list.map((container, index) => ({ ...container, resources: written(containers[first + index], draws) }));
  return {
    ...spec,
    ...(spec.initContainers && { initContainers: fill(spec.initContainers, 0) }),
    containers: fill(spec.containers, spec.initContainers?.length ?? 0),
    ...(podLevel && { resources: written(podLevel, draws) }),
  };
}
