import { type Autoscaler, SCAN_INTERVAL } from '../autoscaler/autoscaler.ts';
import type { PodGroup } from '../autoscaler/provisioning.ts';
import { Refusal } from '../cluster/api-admission.ts';
import { Cause } from '../cluster/wait-clock.ts';
import { Alarm } from '../engine/alarm.ts';
import { MINUTE, SECOND } from '../model/duration.ts';
import type { AdmissionCheck, ProvisioningRequestConfig } from '../model/kueue.ts';
import { labelOf } from '../model/meta.ts';
import type { Container } from '../model/pod.ts';
import { type CheckController, PROVISIONING_CONTROLLER } from './extensions.ts';
import type { Context } from './integrations/context.ts';
import { backoffSeconds } from './release.ts';
import type { PodSet, Workload } from './workload.ts';

type Config = ProvisioningRequestConfig['spec'];

const CHECK_CAPACITY = 'check-capacity.autoscaling.x-k8s.io';
const SCALE_UP_CLASSES = ['best-effort-atomic-scale-up.autoscaling.x-k8s.io', 'queued-provisioning.gke.io'];
const BOOKING_TIME = 10 * MINUTE;
/** Seconds between Cluster Autoscaler's looks at a request that it could not serve. */
const LOOK_AGAIN = { base: 60, cap: 600 };

/** One ProvisioningRequest. */
interface Request {
  readonly workload: Workload;
  readonly checkName: string;
  readonly config: Config;
  /** Its next look by the autoscaler, or the end of its booking. */
  readonly alarm: Alarm;
  misses: number;
  isProvisioned: boolean;
  release: (() => void) | undefined;
}

/** Kueue's ProvisioningRequest check: a workload is admitted only once there are nodes for all its pods. */
export class ProvisioningRequests implements CheckController {
  readonly cause = Cause.NodeProvisioning;
  readonly #context: Context;
  readonly #autoscaler: Autoscaler;
  readonly #requests = new Map<string, Request>();

  constructor(context: Context, autoscaler: Autoscaler) {
    const { kueue, cluster } = context;
    const changed = () => kueue.reconfigure();
    this.#context = context;
    this.#autoscaler = autoscaler;
    kueue.checks.controllers.set(PROVISIONING_CONTROLLER, this);
    cluster.objects.of('ProvisioningRequestConfig').watch({ added: changed, updated: changed, deleted: changed });
  }

  problem(check: AdmissionCheck): string | undefined {
    const className = this.#configOf(check)?.provisioningClassName;
    if (className === undefined) return 'its parameters name no ProvisioningRequestConfig that exists';
    if (className === CHECK_CAPACITY || SCALE_UP_CLASSES.includes(className)) return undefined;
    const problem = `the provisioning class ${className} is not simulated: use ${SCALE_UP_CLASSES[0]} or ${CHECK_CAPACITY}, or annotate the check with kubecast/duration`;
    this.#context.cluster.warn(`AdmissionCheck ${check.metadata.name} is inactive, as ${problem}.`);
    return problem;
  }

  begin(workload: Workload, check: AdmissionCheck): void {
    const { kueue, cluster } = this.#context;
    const config = this.#configOf(check);
    const checkName = check.metadata.name;
    if (!config) return;
    if (!workload.podSets.some((podSet) => isManaged(podSet, config))) {
      kueue.checks.set(workload, checkName, 'Ready', 'the provisioning request is not needed');
      return;
    }
    const alarm = new Alarm(cluster.engine, () =>
      request.isProvisioned ? this.#expire(request) : this.#process(request),
    );
    const request: Request = {
      workload,
      checkName,
      config,
      alarm,
      misses: 0,
      isProvisioned: false,
      release: undefined,
    };
    this.#requests.set(`${workload.sequence} ${checkName}`, request);
    alarm.set((Math.floor(cluster.engine.now / SCAN_INTERVAL) + 1) * SCAN_INTERVAL);
  }

  end(workload: Workload, check: AdmissionCheck): void {
    const key = `${workload.sequence} ${check.metadata.name}`;
    const request = this.#requests.get(key);
    this.#requests.delete(key);
    request?.alarm.cancel();
    if (request) release(request);
  }

  #configOf({ spec: { parameters } }: AdmissionCheck): Config | undefined {
    const configs = this.#context.cluster.objects.of<ProvisioningRequestConfig>('ProvisioningRequestConfig');
    return parameters?.kind === 'ProvisioningRequestConfig' ? configs.get(parameters.name)?.manifest.spec : undefined;
  }

  #process(request: Request): void {
    const podSets = this.#podsOf(request);
    if (podSets instanceof Refusal) {
      this.#fail(request, 'failure', podSets.message(request.workload.name));
      return;
    }
    const mayGrow = request.config.provisioningClassName !== CHECK_CAPACITY;
    request.release = this.#autoscaler.provisioning.provision(podSets, mayGrow, () => this.#succeed(request));
    if (request.release) return;
    this.#miss(
      request,
      `${mayGrow ? 'The node pools cannot grow enough' : 'The cluster has no room'} for all its pods`,
    );
  }

  /** With `noRetry: "false"` the autoscaler keeps looking, and the workload keeps its quota meanwhile. */
  #miss(request: Request, why: string): void {
    const { kueue, cluster } = this.#context;
    if (labelOf(request.config.parameters, 'noRetry') !== 'false') {
      this.#fail(request, 'failure', why);
      return;
    }
    request.alarm.set(cluster.engine.now + backoffSeconds(++request.misses, LOOK_AGAIN.base, LOOK_AGAIN.cap) * SECOND);
    kueue.checks.set(request.workload, request.checkName, 'Pending', why);
  }

  /** As they would be created, with their flavors' labels and tolerations. */
  #podsOf({ workload, config }: Request): PodGroup[] | Refusal {
    const { cluster, injection } = this.#context;
    const groups: PodGroup[] = [];
    for (const assigned of workload.assignment?.podSets ?? []) {
      if (!isManaged(assigned.podSet, config)) continue;
      const shape = cluster.admission.shapeOf(
        injection.apply(assigned.podSet.template, assigned, false),
        workload.draws,
      );
      if (shape instanceof Refusal) return shape;
      groups.push({ shape, count: assigned.count });
    }
    return groups;
  }

  #succeed(request: Request): void {
    const { kueue, cluster } = this.#context;
    request.isProvisioned = true;
    request.alarm.set(cluster.engine.now + BOOKING_TIME);
    kueue.checks.set(request.workload, request.checkName, 'Ready', 'Capacity is found in the cluster');
  }

  /** That matters only to a workload that other checks have kept waiting. */
  #expire(request: Request): void {
    release(request);
    if (request.workload.phase !== 'Admitted')
      this.#fail(request, 'booking expired', 'Capacity reservation time is expired');
  }

  #fail({ workload, checkName, config }: Request, after: string, why: string): void {
    const { checks } = this.#context.kueue;
    const { backoffLimitCount = 3, backoffBaseSeconds = 60, backoffMaxSeconds = 1800 } = config.retryStrategy ?? {};
    const attempt = (workload.checks?.find(({ name }) => name === checkName)?.retryCount ?? 0) + 1;
    const wait = backoffSeconds(attempt, backoffBaseSeconds, backoffMaxSeconds) * SECOND;
    if (attempt > backoffLimitCount) checks.set(workload, checkName, 'Rejected', why);
    else checks.set(workload, checkName, 'Retry', `Retrying after ${after}: ${why}`, wait);
  }
}

function release(request: Request): void {
  request.release?.();
  request.release = undefined;
}

/** With no `managedResources`, every pod set is. */
function isManaged({ template: { spec } }: PodSet, { managedResources = [] }: Config): boolean {
  const asks = ({ resources: { requests = {}, limits = {} } = {} }: Container) =>
    managedResources.some((name) => Object.hasOwn(requests, name) || Object.hasOwn(limits, name));
  return managedResources.length === 0 || spec.containers.some(asks) || (spec.initContainers ?? []).some(asks);
}
