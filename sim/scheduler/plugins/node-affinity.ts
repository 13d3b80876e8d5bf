import { matchesNodeSelector, matchesNodeTerm, selectsNode } from '../../cluster/selectors.ts';
import type { NodeAffinity, PodSpec } from '../../model/pod.ts';
import type { NodeFacts, StaticPlugin } from '../plugin.ts';

export const nodeAffinity: StaticPlugin = {
  concerns: ({ spec }, { addedAffinity }) => Boolean(spec.nodeSelector ?? spec.affinity?.nodeAffinity ?? addedAffinity),

  filter({ spec }, { name, labels }, { addedAffinity }) {
    if (!matchesNodeSelector(addedAffinity?.requiredDuringSchedulingIgnoredDuringExecution, name, labels))
      return "node(s) didn't match scheduler-enforced node affinity";
    return selectsNode(spec, name, labels) ? undefined : "node(s) didn't match Pod's node affinity/selector";
  },

  score: ({ spec }, node, { addedAffinity }) =>
    preference(spec.affinity?.nodeAffinity, node) + preference(addedAffinity, node),
};

function preference(affinity: NodeAffinity | undefined, { name, labels }: NodeFacts): number {
  const terms = affinity?.preferredDuringSchedulingIgnoredDuringExecution;
  return terms?.reduce((sum, term) => sum + (matchesNodeTerm(term.preference, name, labels) ? term.weight : 0), 0) ?? 0;
}

/** When every term names its nodes, no other node is even filtered. */
export function namedNodes(spec: PodSpec): Set<string> | undefined {
  const terms = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const lists = terms.map(({ matchFields = [] }) =>
    matchFields.filter(({ operator }) => operator === 'In').map(({ values = [] }) => values),
  );
  if (lists.length === 0 || lists.some((list) => list.length === 0)) return undefined;
  return new Set(lists.flatMap((list) => list[0].filter((name) => list.every((names) => names.includes(name)))));
}
