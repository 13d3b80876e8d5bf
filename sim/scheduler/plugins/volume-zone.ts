import { type Labels, labelOf } from '../../model/meta.ts';
import { REGION_LABEL, ZONE_LABEL } from '../../model/node.ts';
import type { StaticPlugin } from '../plugin.ts';

/** Each label that places a volume, and the node label that stands in for it. */
const PLACES = [
  [ZONE_LABEL, ZONE_LABEL],
  [REGION_LABEL, REGION_LABEL],
  ['failure-domain.beta.kubernetes.io/zone', ZONE_LABEL],
  ['failure-domain.beta.kubernetes.io/region', REGION_LABEL],
];

/** A volume's labels, which may list several zones. Nodes with no such label are taken to share one zone with it. */
export const volumeZone: StaticPlugin = {
  concerns: ({ volumes }) => volumes.length > 0,
  filter({ volumes }, { labels }) {
    if (volumes.length === 0 || PLACES.every(([label]) => labelOf(labels, label) === undefined)) return undefined;
    const isReachable = volumes.every(({ metadata }) => reaches(metadata.labels, labels));
    return isReachable ? undefined : 'node(s) had no available volume zone';
  },
};

export function zonesOf(volume: Labels | undefined): (string | undefined)[] {
  return PLACES.map(([label]) => labelOf(volume, label));
}

function reaches(volume: Labels | undefined, node: Labels): boolean {
  return PLACES.every(([label, standIn]) => {
    const place = labelOf(node, label) ?? labelOf(node, standIn) ?? '';
    return labelOf(volume, label)?.split('__').includes(place) ?? true;
  });
}
