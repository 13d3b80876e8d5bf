import { isTolerated, UNSCHEDULABLE_TAINT } from '../../cluster/tolerations.ts';
import type { StaticPlugin } from '../plugin.ts';

export const nodeUnschedulable: StaticPlugin = {
  filter: ({ spec }, { taints }) =>
    taints.includes(UNSCHEDULABLE_TAINT) && !isTolerated(UNSCHEDULABLE_TAINT, spec.tolerations)
      ? 'node(s) were unschedulable'
      : undefined,
};
