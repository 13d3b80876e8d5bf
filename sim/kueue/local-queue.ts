import type { StopPolicy } from '../model/kueue.ts';
import type { ClusterQueue } from './cluster-queue.ts';
import type { Consumption } from './consumption.ts';

export class LocalQueue {
  readonly namespace: string;
  readonly name: string;
  clusterQueueName = '';
  clusterQueue: ClusterQueue | undefined = undefined;
  stopPolicy: StopPolicy = 'None';
  /** Its ClusterQueue's `namespaceSelector` matches. */
  isSelected = false;
  /** Its workloads that wait, in line or on the side. */
  pendingCount = 0;
  /** Set under admission fair sharing. */
  consumption: Consumption | undefined = undefined;
  /** Says all that decides where its workloads stand in line. */
  routing = '';
  /** The last change to that is still to be applied to its workloads. */
  isRerouted = false;

  constructor(namespace: string, name: string) {
    this.namespace = namespace;
    this.name = name;
  }

  /** The ClusterQueue, if its workloads can stand in line there now. */
  get destination(): ClusterQueue | undefined {
    return this.isSelected && this.stopPolicy === 'None' && this.clusterQueue?.isActive ? this.clusterQueue : undefined;
  }
}
