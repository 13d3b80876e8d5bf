import { isTolerated, untoleratedTaint } from '../../cluster/tolerations.ts';
import type { StaticPlugin } from '../plugin.ts';

export const taintToleration: StaticPlugin = {
  filter: ({ spec }, { taints }) =>
    taints.length > 0 && untoleratedTaint(taints, spec.tolerations) ? 'node(s) had untolerated taint(s)' : undefined,

  score({ spec }, { taints }) {
    let count = 0;
    for (const taint of taints)
      if (taint.effect === 'PreferNoSchedule' && !isTolerated(taint, spec.tolerations)) count++;
    return count;
  },
  isPenalty: true,
};
