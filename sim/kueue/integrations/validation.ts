import type { Checks } from '../../admission/checks.ts';
import { checkKey, checkSubdomain } from '../../admission/validation/meta.ts';
import type { Job } from '../../model/batch.ts';
import type { Count } from '../../model/draws.ts';
import { annotationOf, labelOf, type ObjectMeta } from '../../model/meta.ts';
import { parseBoolean, TopologyAnnotation, topologyRequestOf } from '../topology/topology-request.ts';
import { KueueAnnotation, KueueLabel, parseInteger } from './labels.ts';

/** A pod set as it is written, and where. */
interface WrittenPodSet {
  path: string;
  metadata: ObjectMeta | undefined;
  count: Count;
}

export function labelPath(key: string): string {
  return `metadata.labels[${key}]`;
}

export function checkQueueLabels(checks: Checks, { labels }: ObjectMeta): void {
  const queue = labelOf(labels, KueueLabel.Queue);
  const time = labelOf(labels, KueueLabel.MaxExecutionTime);
  if (queue !== undefined) checkSubdomain(checks, labelPath(KueueLabel.Queue), queue);
  if (time !== undefined && (parseInteger(time) ?? 0) <= 0)
    checks.invalid(labelPath(KueueLabel.MaxExecutionTime), time, 'should be greater than 0');
}

function checkTopologyRequest(checks: Checks, { path, metadata, count }: WrittenPodSet): void {
  const { Required, Preferred, Unconstrained, SliceLevel, SliceSize, Group } = TopologyAnnotation;
  const at = (key: string) => `${path}.annotations[${key}]`;
  const read = (key: string) => annotationOf(metadata, key);
  const has = (key: string) => read(key) !== undefined;
  const modes = [Required, Preferred, Unconstrained];
  if (modes.filter(has).length > 1)
    checks.fail(
      `${path}.annotations: Invalid value: must not contain more than one topology annotation: ["${modes.join('", "')}"]`,
    );
  for (const key of [Required, Preferred, SliceLevel].filter(has)) checkKey(checks, at(key), read(key) ?? '');
  if (has(Unconstrained) && parseBoolean(read(Unconstrained)) === undefined)
    checks.invalid(at(Unconstrained), read(Unconstrained), 'must be a boolean value');
  if (has(Group)) {
    if (/^\d+$/.test(read(Group) ?? '')) checks.invalid(at(Group), read(Group), 'must not be a number');
    for (const key of [SliceSize, SliceLevel].filter(has))
      checks.forbidden(at(Group), `may not be set when '${key}' is specified`);
    if (!has(Required) && !has(Preferred))
      checks.forbidden(at(Group), `may not be set when neither '${Preferred}' nor '${Required}' is specified`);
  }
  if (!has(SliceSize)) {
    if (has(SliceLevel)) checks.required(at(SliceSize), `must be set when '${SliceLevel}' is specified`);
    return;
  }
  const size = parseInteger(read(SliceSize));
  if (size === undefined) checks.invalid(at(SliceSize), read(SliceSize), 'must be a numeric value');
  else if (size < 1) checks.invalid(at(SliceSize), read(SliceSize), 'must be greater than or equal to 1');
  else if (typeof count === 'number' && size > count)
    checks.invalid(at(SliceSize), read(SliceSize), `must not be greater than pod set count ${count}`);
  if (!has(SliceLevel)) checks.forbidden(at(SliceSize), `may not be set when '${SliceLevel}' is not specified`);
}

/** A pod set group is one leader and its workers, which ask for the same level. */
function checkGrouping(checks: Checks, podSets: readonly WrittenPodSet[]): void {
  const requests = podSets.map(({ metadata = {} }) => topologyRequestOf(metadata));
  requests.forEach((request, index) => {
    const name = request?.podSetGroupName;
    if (name === undefined) return;
    const path = `${podSets[index].path}.annotations[${TopologyAnnotation.Group}]`;
    const partners = requests.flatMap((other, at) => (at !== index && other?.podSetGroupName === name ? [at] : []));
    const [partner] = partners;
    if (partners.length !== 1)
      checks.invalid(
        path,
        name,
        `can only define groups of exactly 2 pod sets, got: ${partners.length + 1} pod set(s)`,
      );
    else if (podSets[index].count !== 1 && podSets[partner].count !== 1)
      checks.invalid(path, name, 'can only define groups where at least one pod set has only 1 replica');
    else if (request?.required !== requests[partner]?.required || request?.preferred !== requests[partner]?.preferred)
      checks.invalid(path, name, `must specify a topology consistent with '${podSets[partner].path}.annotations'`);
  });
}

export function checkPodSets(checks: Checks, podSets: readonly WrittenPodSet[], canGroup: boolean): void {
  for (const podSet of podSets) checkTopologyRequest(checks, podSet);
  if (canGroup && checks.isEmpty) checkGrouping(checks, podSets);
}

export function checkJob(checks: Checks, { metadata, spec }: Job): void {
  const { MinParallelism, CompletionsEqualParallelism } = KueueAnnotation;
  const { parallelism = 1, completions = parallelism } = spec;
  const count =
    typeof parallelism === 'number' && typeof completions === 'number' ? Math.min(parallelism, completions) : Infinity;
  const least = annotationOf(metadata, MinParallelism);
  const leastCount = parseInteger(least) ?? 0;
  if (least !== undefined && (leastCount <= 0 || leastCount >= count))
    checks.invalid(`metadata.annotations[${MinParallelism}]`, least, `should be between 0 and ${count - 1}`);
  const follows = annotationOf(metadata, CompletionsEqualParallelism);
  const path = `metadata.annotations[${CompletionsEqualParallelism}]`;
  if (follows !== undefined && parseBoolean(follows) === undefined)
    checks.invalid(path, follows, 'must be a boolean value');
  if (parseBoolean(follows) && spec.completionMode !== 'Indexed')
    checks.invalid(path, follows, 'should not be enabled for NonIndexed jobs');
  if (parseBoolean(follows) && parallelism !== (spec.completions ?? 1))
    checks.fail(
      `spec.completions: Invalid value: should be equal to parallelism when ${CompletionsEqualParallelism} is true`,
    );
  checkPodSets(checks, [{ path: 'spec.template.metadata', metadata: spec.template.metadata, count }], false);
}

export function checkPod(checks: Checks, metadata: ObjectMeta): void {
  const { labels } = metadata;
  const group = labelOf(labels, KueueLabel.Group);
  const total = annotationOf(metadata, KueueAnnotation.GroupTotal);
  const totalPath = `metadata.annotations[${KueueAnnotation.GroupTotal}]`;
  const both = `both the '${KueueAnnotation.GroupTotal}' annotation and the '${KueueLabel.Group}' label should be set`;
  checkQueueLabels(checks, metadata);
  if ((labelOf(labels, KueueLabel.Managed) ?? 'true') !== 'true')
    checks.forbidden(labelPath(KueueLabel.Managed), "managed label value can only be 'true'");
  if (group) checkSubdomain(checks, labelPath(KueueLabel.Group), group);
  if (group && total === undefined) checks.required(totalPath, both);
  else if (!group && total !== undefined) checks.required(labelPath(KueueLabel.Group), both);
  else if (total !== undefined && (parseInteger(total) ?? 0) < 1)
    checks.invalid(totalPath, total, 'group total count should be greater than zero');
  checkPodSets(checks, [{ path: 'metadata', metadata, count: Infinity }], false);
}
