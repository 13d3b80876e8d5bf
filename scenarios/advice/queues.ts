import { KueueLabel } from '../../sim/kueue/integrations/labels.ts';
import type { ClusterQueueManifest, LocalQueueManifest } from '../../sim/model/kueue.ts';
import { enabledFrameworks, FRAMEWORKS, type KueueConfiguration } from '../../sim/model/kueue-configuration.ts';
import { labelOf, type Manifest } from '../../sim/model/meta.ts';
import { nearestName, suggest } from '../nearest-name.ts';
import { textAt } from '../read/document.ts';
import { type PodPart, requestsOf, type Subjects } from './subjects.ts';

const LABEL_PATH = ['metadata', 'labels', KueueLabel.Queue];

const byName = <Type extends Manifest>(manifests: Type[]) => new Map(manifests.map((one) => [one.metadata.name, one]));

/** Warns of queues that will admit nothing, and of work that will not reach its queue. */
export function adviseOnQueues(subjects: Subjects): void {
  const { kueue } = subjects.builder;
  const clusterQueues = byName(subjects.of<ClusterQueueManifest>('ClusterQueue'));
  const localQueues = new Map<string, LocalQueueManifest>();
  for (const queue of subjects.of<LocalQueueManifest>('LocalQueue')) {
    localQueues.set(`${queue.metadata.namespace}/${queue.metadata.name}`, queue);
    checkReference(subjects, queue, ['spec', 'clusterQueue'], 'ClusterQueue', clusterQueues);
  }
  const flavors = byName(subjects.of('ResourceFlavor'));
  for (const queue of clusterQueues.values()) checkClusterQueue(subjects, queue, flavors);
  if (subjects.findings.mayLack('Configuration', 'ClusterQueue', 'LocalQueue')) return;
  if (kueue?.fairSharing && clusterQueues.size > 0 && ![...clusterQueues.values()].some(({ spec }) => spec?.cohortName))
    subjects.warn([...clusterQueues.values()][0], {
      message: 'fair sharing is on, but no ClusterQueue is in a cohort, so it has nothing to act on',
      remedy: 'give the queues that should share one cohortName',
    });
  for (const pod of subjects.pods) {
    const key = queueKeyOf(subjects, pod);
    if (!key || !kueue) continue;
    const clusterQueue = clusterQueues.get(localQueues.get(key)?.spec?.clusterQueue ?? '');
    if (clusterQueue) checkCoverage(subjects, pod, clusterQueue, kueue);
    else if (!localQueues.has(key)) missingQueue(subjects, pod.owner, key, localQueues);
  }
}

function checkReference(
  subjects: Subjects,
  from: Manifest,
  path: (string | number)[],
  kind: string,
  known: Map<string, Manifest>,
): void {
  const name = textAt(from, ...path);
  if (name === undefined || known.has(name) || subjects.findings.mayLack(kind)) return;
  const message = `there is no ${kind} "${name}", so the queue admits nothing`;
  subjects.warn(from, { path, message, remedy: suggest(name, known.keys()) ?? 'define it' });
}

function checkClusterQueue(subjects: Subjects, queue: ClusterQueueManifest, flavors: Map<string, Manifest>): void {
  const { namespaceSelector, resourceGroups = [], fairSharing, cohortName } = queue.spec ?? {};
  if (!namespaceSelector)
    subjects.warn(queue, {
      path: ['spec'],
      message: 'it has no namespaceSelector, so it admits work from no namespace',
      remedy: 'add "namespaceSelector: {}" to admit from all',
    });
  for (const [group, { flavors: listed }] of resourceGroups.entries())
    for (const index of listed.keys())
      checkReference(
        subjects,
        queue,
        ['spec', 'resourceGroups', group, 'flavors', index, 'name'],
        'ResourceFlavor',
        flavors,
      );
  if (fairSharing?.weight === undefined || Number(fairSharing.weight) === 1 || cohortName) return;
  const message = 'its fair sharing weight does nothing, as the queue is in no cohort';
  subjects.warn(queue, { path: ['spec', 'fairSharing'], message, remedy: 'set cohortName' });
}

/** `NAMESPACE/NAME` of the LocalQueue that Kueue will look for, if it will. */
function queueKeyOf(subjects: Subjects, { owner, template, path }: PodPart): string | undefined {
  const { kind, metadata } = owner;
  if (kind === 'Workload') return `${metadata.namespace}/${textAt(owner, 'spec', 'queueName') ?? ''}`;
  const isCron = kind === 'CronJob';
  const queue = textAt(owner, ...(isCron ? ['spec', 'jobTemplate'] : []), ...LABEL_PATH);
  const frameworks = enabledFrameworks(subjects.builder.kueue);
  const framework = FRAMEWORKS.get(isCron ? 'Job' : kind);
  const warn = (message: string, remedy: string, at: (string | number)[] = LABEL_PATH) =>
    void subjects.warn(owner, { path: at, message, remedy });
  if (!queue) {
    if (!labelOf(template.metadata?.labels, KueueLabel.Queue) || managesPods(frameworks)) return undefined;
    const message =
      'the queue label is on the pod template, where Kueue does not look while its pod integration is off';
    return warn(message, `move it to the ${isCron ? 'jobTemplate' : kind}'s own labels`, [...path, ...LABEL_PATH]);
  }
  if (!subjects.builder.kueue)
    return warn(
      "the queue label does nothing, as the input has none of Kueue's objects",
      'add the queues to the input',
    );
  if (!framework) return warn(`the queue label does nothing, as Kueue does not manage a ${kind}`, 'remove it');
  if (frameworks.includes(framework) || (kind === 'Pod' && managesPods(frameworks)))
    return `${metadata.namespace}/${queue}`;
  const message = `the queue label does nothing, as Kueue's integration for a ${kind} is off`;
  return warn(message, `add "${framework}" to integrations.frameworks in Kueue's Configuration`);
}

/** The integrations that work through pods switch the pod integration on with them. */
function managesPods(frameworks: readonly string[] = []): boolean {
  return ['Pod', 'Deployment', 'StatefulSet', 'LeaderWorkerSet'].some((kind) =>
    frameworks.includes(FRAMEWORKS.get(kind) ?? ''),
  );
}

function missingQueue(subjects: Subjects, work: Manifest, key: string, localQueues: Map<string, Manifest>): void {
  const name = key.slice(key.indexOf('/') + 1);
  const nearest =
    nearestName(key, localQueues.keys()) ?? [...localQueues.keys()].find((one) => one.endsWith(`/${name}`));
  subjects.warn(work, {
    path: work.kind === 'Workload' ? ['spec', 'queueName'] : LABEL_PATH,
    message: `there is no LocalQueue "${key}", so the work waits`,
    remedy: nearest ? `did you mean "${nearest}"?` : 'define it in that namespace',
  });
}

function checkCoverage(
  subjects: Subjects,
  pod: PodPart,
  queue: ClusterQueueManifest,
  { resources }: KueueConfiguration,
): void {
  const { excludeResourcePrefixes = [], transformations = [] } = resources ?? {};
  const covered = queue.spec?.resourceGroups?.flatMap(({ coveredResources }) => coveredResources) ?? [];
  const charged = [...requestsOf(pod).keys()].flatMap((resource) => {
    if (excludeResourcePrefixes.some((prefix) => resource.startsWith(prefix))) return [];
    const { strategy, outputs = {} } = transformations.find(({ input }) => input === resource) ?? {};
    return [...Object.keys(outputs), ...(strategy === 'Replace' ? [] : [resource])];
  });
  for (const resource of charged.filter((name) => !covered.includes(name))) {
    const nearest = nearestName(resource, covered);
    subjects.warn(pod.owner, {
      path: [...pod.path, 'spec', 'containers'],
      message: `it requests ${resource}, which ClusterQueue ${queue.metadata.name} does not cover, so it is never admitted`,
      remedy: nearest ? `did you mean "${nearest}"?` : "add the resource to the queue's coveredResources, with a quota",
    });
  }
}
