import type { PodTemplate } from '../../cluster/pod-template.ts';
import type { Container, PodSpec, PodTemplateSpec } from '../../model/pod.ts';
import { Checks } from '../checks.ts';
import { type PodResources, statedContainers, statedPodLevel } from '../pod-resources.ts';
import { checkDnsLabel, checkLabels } from './meta.ts';
import { checkPlacement } from './placement.ts';
import { checkPodLevel, checkRequirements } from './resources.ts';

const LARGEST_INT32 = 2 ** 31 - 1;

function checkPorts(checks: Checks, path: string, { ports = [] }: Container, taken: Set<string>): void {
  for (const [index, { containerPort, hostPort = 0, hostIP = '', protocol = 'TCP' }] of ports.entries()) {
    const at = `${path}.ports[${index}]`;
    if (containerPort < 1 || containerPort > 65535)
      checks.invalid(`${at}.containerPort`, containerPort, 'must be between 1 and 65535, inclusive');
    if (hostPort < 0 || hostPort > 65535)
      checks.invalid(`${at}.hostPort`, hostPort, 'must be between 1 and 65535, inclusive');
    checks.oneOf(`${at}.protocol`, protocol || 'TCP', ['SCTP', 'TCP', 'UDP']);
    if (hostPort !== 0) checks.unique(`${at}.hostPort`, `${protocol}/${hostIP}/${hostPort}`, taken);
  }
}

type Resources = Pick<PodResources, 'containers' | 'podLevel'>;

function checkContainers(checks: Checks, path: string, spec: PodSpec, resources: Resources): void {
  const { containers, initContainers = [] } = spec;
  const names = new Set<string>();
  const hostPorts = new Set<string>();
  if (containers.length === 0) checks.required(`${path}.containers`);
  for (const [index, container] of [...initContainers, ...containers].entries()) {
    const isInit = index < initContainers.length;
    const at = isInit ? `${path}.initContainers[${index}]` : `${path}.containers[${index - initContainers.length}]`;
    if (container.name) checkDnsLabel(checks, `${at}.name`, container.name);
    else checks.required(`${at}.name`);
    checks.unique(`${at}.name`, container.name, names);
    if (!container.image) checks.required(`${at}.image`);
    checkPorts(checks, at, container, isInit ? new Set() : hostPorts);
    checkRequirements(checks, `${at}.resources`, resources.containers[index]);
    const stray =
      spec.hostNetwork && container.ports?.find((port) => port.hostPort && port.hostPort !== port.containerPort);
    if (stray) checks.invalid(`${at}.ports`, stray.hostPort, 'must match `containerPort` when `hostNetwork` is true');
  }
}

function checkSpec(checks: Checks, path: string, spec: PodSpec, resources: Resources): void {
  const { activeDeadlineSeconds: deadline = 1 } = spec;
  checkContainers(checks, path, spec, resources);
  if (resources.podLevel) checkPodLevel(checks, `${path}.resources`, resources.podLevel, resources.containers);
  checkPlacement(checks, path, spec);
  if (deadline < 1 || deadline > LARGEST_INT32)
    checks.invalid(`${path}.activeDeadlineSeconds`, deadline, `must be between 1 and ${LARGEST_INT32}, inclusive`);
}

/** A pod, with its resources as defaulted. */
export function checkPod({ labels, spec }: Pick<PodTemplate, 'labels' | 'spec'>, resources: Resources): Checks {
  const checks = new Checks();
  checkLabels(checks, 'metadata.labels', labels);
  checkSpec(checks, 'spec', spec, resources);
  if (spec.nodeName && spec.schedulingGates?.length)
    checks.forbidden('spec.nodeName', 'cannot be set until all schedulingGates have been cleared');
  return checks;
}

/** A controller's template gets no defaults: those come with each pod. */
export function checkPodTemplate(checks: Checks, path: string, { metadata, spec }: PodTemplateSpec): void {
  checkLabels(checks, `${path}.labels`, metadata?.labels);
  checkSpec(checks, `${path}.spec`, spec, { containers: statedContainers(spec), podLevel: statedPodLevel(spec) });
}
