import type { Cluster } from '../../sim/cluster/cluster.ts';
import type { Histories } from './histories.ts';

/**
 * Has the cluster keep what finishes only while a wanted job or pod lives. That is enough to show it afterwards, with its
 * pods and its Workload, and spares a long run the memory of all the others.
 */
export function keepFinishedAround(cluster: Cluster, histories: Histories): void {
  if (cluster.keepsFinished) return;
  const { engine, pods } = cluster;
  let lives: (() => boolean)[] = [];
  let endedAt = Infinity;
  const follow = (isAlive: (() => boolean) | undefined) => {
    if (isAlive) lives.push(isAlive);
    else if (!cluster.keepsFinished) return;
    lives = lives.filter((one) => one());
    // What ends is forgotten later in the same instant.
    endedAt = lives.length > 0 ? Infinity : Math.min(endedAt, engine.now);
    cluster.keepsFinished = engine.now <= endedAt;
  };
  cluster.watch({
    objectAdded(object) {
      const isWanted = object.job && histories.wants(object);
      follow(isWanted ? () => !object.isDeleted && !object.job?.outcome : undefined);
    },
    podCreated(pod) {
      const sequence = pods.sequence(pod);
      follow(histories.wantsPod(pod) ? () => pods.sequence(pod) === sequence && pods.isActive(pod) : undefined);
    },
  });
}
