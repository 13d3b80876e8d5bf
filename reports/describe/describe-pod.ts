import { type Origin, originOf } from '../../sim/admission/pod-resources.ts';
import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Pod } from '../../sim/model/pod.ts';
import { podStatus } from '../objects/columns.ts';
import { fieldOf, textOf } from '../objects/fields.ts';
import { entry, type Line } from './layout.ts';
import { conditionLines, formatDate, metadataLines, nameLines } from './object-layouts.ts';
import { constraintLines, containerLines, type OriginOf } from './pod-layout.ts';
import { formatTime } from './wait-layout.ts';

const ORIGINS: Record<Origin, string> = {
  stated: 'stated',
  limit: 'copied from the limit',
  LimitRange: 'default of a LimitRange',
};

/** `object` is the pod as the API shows it. */
export function podLines(cluster: Cluster, pod: number, object: Pod): Line[] {
  const { admitted, draws, qos } = cluster.pods.shape[pod];
  const { containers, total } = admitted.resources;
  const origin: OriginOf = ({ name }, side, resource) => {
    const container = containers.find((candidate) => candidate.name === name);
    return container && ORIGINS[originOf(container, side, resource)];
  };
  const { spec } = object;
  const { deletedAt, restarts } = cluster.pods.details(pod);
  const [phase, shown] = [textOf(object, 'status.phase'), podStatus(object)];
  return [
    ...nameLines(object),
    ...entry('Priority', admitted.priority),
    ...entry('Priority Class Name', spec.priorityClassName),
    ...entry('Runtime Class Name', spec.runtimeClassName),
    ...entry('Scheduler', spec.schedulerName === 'default-scheduler' ? undefined : spec.schedulerName),
    ...entry('Node', spec.nodeName ?? '<none>'),
    ...entry('NominatedNodeName', fieldOf(object, 'status.nominatedNodeName')),
    ...entry('Start Time', formatDate(object.status?.startTime)),
    ...metadataLines(object),
    ...entry('Status', shown === phase || shown === 'Terminating' ? shown : `${phase} (${shown})`),
    ...entry('Deleted At', deletedAt === undefined ? undefined : formatTime(deletedAt)),
    ...entry('Message', fieldOf(object, 'status.message')),
    ...entry('Exit Code', fieldOf(object, 'status.containerStatuses.0.state.terminated.exitCode')),
    ...entry('Restart Count', restarts),
    ...containerLines(spec, origin),
    ...conditionLines(object),
    ...entry(
      'Total Requests',
      [...total.requests].map(([name, amount]) => `${name}=${amount.text(draws)}`).join(', ') || '<none>',
    ),
    ...entry('QoS Class', qos),
    ...constraintLines(spec),
  ];
}
