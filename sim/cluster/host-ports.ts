import type { PodSpec } from '../model/pod.ts';

export interface HostPort {
  port: number;
  protocol: string;
  address: string;
}

const ANY_ADDRESS = '0.0.0.0';

/** Those of containers and sidecars. On the host's network every container port is one. */
export function hostPortsOf({ containers, initContainers = [], hostNetwork }: PodSpec): HostPort[] {
  return [...initContainers.filter(({ restartPolicy }) => restartPolicy === 'Always'), ...containers]
    .flatMap(({ ports = [] }) => ports)
    .map(({ hostPort, containerPort, protocol, hostIP }) => ({
      port: hostPort || (hostNetwork ? containerPort : 0),
      protocol: protocol || 'TCP',
      address: hostIP || ANY_ADDRESS,
    }))
    .filter(({ port }) => port > 0);
}

export function portsConflict(wanted: readonly HostPort[], taken: readonly HostPort[]): boolean {
  return taken.some((a) =>
    wanted.some(
      (b) =>
        a.port === b.port &&
        a.protocol === b.protocol &&
        (a.address === b.address || a.address === ANY_ADDRESS || b.address === ANY_ADDRESS),
    ),
  );
}
