import type {
  Container,
  NodeSelectorTerm,
  PodAffinity,
  PodAffinityTerm,
  PodSpec,
  Toleration,
  TopologySpreadConstraint,
} from '../../sim/model/pod.ts';
import { entriesOf, formatSelector, labelPairs, NONE } from '../objects/fields.ts';
import { entry, indented, type Line, list, section } from './layout.ts';

/** Where a container's request or limit came from, if that is known. */
export type OriginOf = (container: Container, side: 'requests' | 'limits', resource: string) => string | undefined;

export function containerLines(spec: PodSpec, originOf?: OriginOf): Line[] {
  const each = (containers: readonly Container[] = []) =>
    containers.flatMap((container) => [
      [`${container.name}:`],
      ...indented([
        ...entry('Image', container.image),
        ...entry('Restart Policy', container.restartPolicy),
        ...entry(
          'Host Port',
          container.ports
            ?.flatMap(({ hostPort, protocol = 'TCP' }) => (hostPort ? `${hostPort}/${protocol}` : []))
            .join(', '),
        ),
        ...resourceLines(container, (side, resource) => originOf?.(container, side, resource)),
      ]),
    ]);
  return [
    ...section('Resources', resourceLines(spec)),
    ...section('Init Containers', each(spec.initContainers)),
    ...section('Containers', each(spec.containers)),
  ];
}

function resourceLines(
  holder: object,
  originOf?: (side: 'requests' | 'limits', resource: string) => string | undefined,
): Line[] {
  const side = (name: 'requests' | 'limits') =>
    entriesOf(holder, `resources.${name}`).map(([resource, quantity]) => {
      const origin = originOf?.(name, resource);
      return [`${resource}:`, String(quantity), ...(origin ? [`(${origin})`] : [])];
    });
  return [...section('Limits', side('limits')), ...section('Requests', side('requests'))];
}

/** What decides where a pod may go. */
export function constraintLines(spec: PodSpec): Line[] {
  const { affinity, topologySpreadConstraints: spreads, schedulingGates } = spec;
  return [
    ...entry(
      'Overhead',
      entriesOf(spec, 'overhead')
        .map((pair) => pair.join('='))
        .join(', '),
    ),
    ...list('Node-Selectors', labelPairs(spec.nodeSelector)),
    ...(affinity ? list('Affinity', affinityTerms(affinity)) : []),
    ...list('Tolerations', spec.tolerations?.map(formatToleration) ?? []),
    ...(spreads?.length ? list('Topology Spread Constraints', spreads.map(formatSpread)) : []),
    ...(schedulingGates?.length
      ? list(
          'Scheduling Gates',
          schedulingGates.map(({ name }) => name),
        )
      : []),
  ];
}

function affinityTerms({ nodeAffinity, podAffinity, podAntiAffinity }: NonNullable<PodSpec['affinity']>): string[] {
  const nodeTerm = ({ matchExpressions = [], matchFields = [] }: NodeSelectorTerm) =>
    formatSelector({ matchExpressions: [...matchExpressions, ...matchFields] });
  const podTerms = (relation: string, terms: PodAffinity | undefined) => {
    const spell = ({ labelSelector, topologyKey }: PodAffinityTerm) =>
      `${relation} pods ${formatSelector(labelSelector)} by ${topologyKey}`;
    return [
      ...(terms?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => `required: ${spell(term)}`),
      ...(terms?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
        ({ weight, podAffinityTerm }) => `weight ${weight}: ${spell(podAffinityTerm)}`,
      ),
    ];
  };
  const required = nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return [
    ...(required ? [`required: nodes ${required.map(nodeTerm).join(' or ') || NONE}`] : []),
    ...(nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? []).map(
      ({ weight, preference }) => `weight ${weight}: nodes ${nodeTerm(preference)}`,
    ),
    ...podTerms('with', podAffinity),
    ...podTerms('apart from', podAntiAffinity),
  ];
}

function formatToleration({ key = '', operator, value, effect, tolerationSeconds }: Toleration): string {
  const taint = `${key}${value ? `=${value}` : ''}${effect ? `:${effect}` : ''}`;
  return [taint, operator === 'Exists' && 'op=Exists', tolerationSeconds !== undefined && `for ${tolerationSeconds}s`]
    .filter(Boolean)
    .join(' ');
}

function formatSpread({ topologyKey, whenUnsatisfiable, maxSkew, labelSelector }: TopologySpreadConstraint): string {
  const selector = labelSelector ? ` for selector ${formatSelector(labelSelector)}` : '';
  return `${topologyKey}:${whenUnsatisfiable} when max skew ${maxSkew} is exceeded${selector}`;
}
