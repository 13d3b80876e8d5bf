import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Phase } from '../../../sim/cluster/cluster.ts';
import { NO_NODE } from '../../../sim/cluster/node-table.ts';
import { PodFlag } from '../../../sim/cluster/pod-table.ts';
import { selectsNode } from '../../../sim/cluster/selectors.ts';
import { start } from './builders.ts';
import { crowdedCluster, randomCluster } from './random-cluster.ts';

const SCALE = Number(process.env.KUBECAST_PROPERTY_SCALE ?? 1);
const END = 200;
const forClusters = (runs, nodeCounts, check, make = randomCluster) =>
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(...nodeCounts), (seed, count) => check(make(seed, count))),
    {
      numRuns: runs * SCALE,
      seed: SCALE,
      endOnFailure: true,
    },
  );
const options = { timeout: 60_000 * SCALE };

test('the caches change no placement and no victim', options, () => {
  forClusters(8, [8, 40, 130], (documents) => {
    const { log } = start(documents).runTo(END);
    expect(log.length).toBeGreaterThan(0);
    expect(log).toEqual(start(documents, { caches: false }).runTo(END).log);
  });
});

test('each pod goes to the best node of its explanation, and explaining changes nothing', options, () => {
  forClusters(6, [8, 20], (documents) => {
    const run = start(documents);
    const { pods, nodes } = run.cluster;
    run.scheduler.explainPlacements(
      () => true,
      (pod, explanation) => {
        const chosen = explanation.nodes.find(({ name }) => name === nodes.name[pods.node(pod)]);
        expect(chosen).toMatchObject({ isFeasible: true, total: explanation.nodes[0].total });
      },
    );
    for (let time = 10; time <= END; time += 10)
      for (const pod of run.runTo(time) && pods.list().slice(0, 5)) run.scheduler.explain(pod);
    expect(run.log).toEqual(start(documents).runTo(END).log);
  });
});

test('no pod is left waiting while it fits or could preempt, or is overtaken while it fits', options, () => {
  forClusters(12, [6, 12], auditWaiting);
});

test('nor is one of a crowd that shares some of its rules', options, () => {
  forClusters(4, [5, 9], auditWaiting, crowdedCluster);
});

function auditWaiting(documents) {
  const run = start(documents);
  const { scheduler, cluster } = run;
  const { pods, nodes, engine } = cluster;
  const homesOf = (pod) => nodes.list().filter((node) => scheduler.fits(pod, node));
  const precedes = (a, b) => (pods.priority(b) - pods.priority(a) || pods.sequence(a) - pods.sequence(b)) < 0;
  let waiting = [];
  const audit = engine.task(Phase.Last, () => {
    waiting = pods.list().filter((pod) => scheduler.unschedulableMessage(pod));
    expect(waiting.filter((pod) => homesOf(pod).length > 0)).toEqual([]);
    expect(waiting.filter((pod) => scheduler.nominatedNode(pod) === NO_NODE && couldPreempt(run, pod))).toEqual([]);
  });
  const request = () => audit.request();
  cluster.watch({
    podCreated: request,
    podStopped: request,
    podTerminating: request,
    podUpdated: request,
    nodeUpdated: request,
    nodeAdded: request,
  });
  scheduler.explainPlacements(
    (pod) => {
      const ahead = scheduler.unschedulablePods().filter((other) => precedes(other, pod));
      expect(ahead.filter((other) => homesOf(other).length > 0)).toEqual([]);
      return false;
    },
    () => {},
  );
  expect(run.runTo(END).log.length).toBeGreaterThan(0);
}

/** A node that the message gives no obstacle for is a candidate. */
function couldPreempt({ scheduler, cluster }, pod) {
  const obstacles = /preemption: 0\/\d+ nodes are available: (.*)/.exec(scheduler.unschedulableMessage(pod))?.[1];
  const total = obstacles?.match(/\d+(?= )/g)?.reduce((sum, count) => sum + Number(count), 0) ?? 0;
  return obstacles !== undefined && total < cluster.nodes.count;
}

test('the kept counts give the verdicts that counting every pod would', options, () => {
  forClusters(6, [6, 70], (documents) => {
    // Nominees are beyond the model below.
    const calm = JSON.parse(JSON.stringify(documents).replaceAll(/"priorityClassName":"\w+",/g, ''));
    const run = start(calm);
    const { pods, nodes } = run.cluster;
    for (let time = 7; time < END; time += 21) {
      run.runTo(time);
      for (const pod of pods
        .list()
        .filter((row) => pods.isActive(row))
        .slice(-8)) {
        const others = nodes
          .list()
          .flatMap((node) => pods.on(node))
          .filter((other) => other !== pod);
        for (const { name, filters } of run.scheduler.explain(pod).nodes.slice(-10)) {
          const passes = (plugin) => !filters.some((filter) => filter.plugin === plugin && filter.reasons.length > 0);
          const model = countingModel(run.cluster, pod, others, nodes.find(name));
          expect([passes('InterPodAffinity'), passes('PodTopologySpread')]).toEqual([model.affinity, model.spread]);
        }
      }
    }
  });
});

function countingModel({ pods, nodes }, pod, others, node) {
  const specOf = (row) => pods.shape[row].admitted.spec;
  const required = (row, kind) => specOf(row).affinity?.[kind]?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const matches = (holder, { labelSelector, matchLabelKeys = [] }, row) =>
    pods.label(row, 'app') === labelSelector.matchLabels.app &&
    matchLabelKeys.every((key) => [undefined, pods.label(row, key)].includes(pods.label(holder, key)));
  const valueOn = (row, { topologyKey }) => nodes.labels[row][topologyKey];
  const isNear = (term, row) =>
    valueOn(node, term) !== undefined && valueOn(node, term) === valueOn(pods.node(row), term);
  const isMet = (term) => {
    const found = others.filter((row) => matches(pod, term, row) && valueOn(pods.node(row), term) !== undefined);
    const isFirst = found.length === 0 && matches(pod, term, pod) && valueOn(node, term) !== undefined;
    return isFirst || found.some((row) => isNear(term, row));
  };
  const shuns = (holder, row, other) =>
    required(holder, 'podAntiAffinity').some((term) => matches(holder, term, row) && isNear(term, other));
  const isEven = (rule) => {
    if (rule.whenUnsatisfiable !== 'DoNotSchedule') return true;
    const included = nodes
      .list()
      .filter(
        (row) => valueOn(row, rule) !== undefined && selectsNode(specOf(pod), nodes.name[row], nodes.labels[row]),
      );
    const counted = others.filter(
      (row) => matches(pod, rule, row) && !pods.has(row, PodFlag.Deleted) && included.includes(pods.node(row)),
    );
    const countAt = (row) => counted.filter((other) => valueOn(pods.node(other), rule) === valueOn(row, rule)).length;
    const least = included.length > 0 ? Math.min(...included.map(countAt)) : 0;
    return valueOn(node, rule) !== undefined && countAt(node) + Number(matches(pod, rule, pod)) - least <= rule.maxSkew;
  };
  return {
    affinity:
      required(pod, 'podAffinity').every(isMet) && !others.some((row) => shuns(pod, row, row) || shuns(row, pod, row)),
    spread: (specOf(pod).topologySpreadConstraints ?? []).every(isEven),
  };
}
