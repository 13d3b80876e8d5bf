import { KueueLabel } from '../../sim/kueue/integrations/labels.ts';
import type { Manifest, ObjectMeta } from '../../sim/model/meta.ts';
import type { Finding } from '../findings.ts';
import { nearestName } from '../nearest-name.ts';
import type { FieldPath } from '../read/document.ts';
import { ANNOTATIONS } from '../schemas/meta.ts';
import type { Subjects } from './subjects.ts';

const KUEUE_LABELS: string[] = Object.values(KueueLabel);

/** Warns of keys and names that any text is legal for, but that just miss one with a meaning. */
export function adviseOnSpelling(subjects: Subjects): void {
  const classes = subjects.of('PriorityClass').map(({ metadata }) => metadata.name);
  const check = (owner: Manifest, path: FieldPath, metadata: ObjectMeta | undefined) => {
    for (const finding of misplacedKeys(metadata))
      subjects.warn(owner, { ...finding, path: [...path, 'metadata', ...finding.path] });
  };
  for (const { owner, path, template } of subjects.pods) {
    if (owner.metadata.creationTimestamp) continue;
    check(owner, [], owner.metadata);
    if (path.length > 0) check(owner, path, template.metadata);
    const name = template.spec.priorityClassName;
    const meant = name && !classes.includes(name) && nearestName(name, classes);
    if (meant)
      subjects.warn(owner, {
        path: [...path, 'spec', 'priorityClassName'],
        message: `there is no PriorityClass "${name}", so the API server refuses its pods`,
        remedy: `did you mean "${meant}"?`,
      });
  }
}

function* misplacedKeys(metadata: ObjectMeta | undefined): Generator<Finding & { path: FieldPath }> {
  for (const field of ['labels', 'annotations'] as const)
    for (const key of Object.keys(metadata?.[field] ?? {})) {
      const own = key.replace(/^kubecast[^/]*/, 'kubecast');
      const [meant, home] = ANNOTATIONS.includes(own) ? [own, 'annotations'] : [kueueLabelNear(key), 'labels'];
      if (!meant || (meant === key && field === home)) continue;
      const remedy = field === home ? `did you mean "${meant}"?` : `put "${meant}" under ${home}`;
      yield { path: [field, key], message: `"${key}" does nothing here`, remedy };
    }
}

/** Only the two labels that users write. Their prefix is long, so it is compared apart from the name. */
function kueueLabelNear(key: string): string | undefined {
  if (!key.startsWith('kueue')) return undefined;
  const name = nearestName(key.slice(key.indexOf('/') + 1), ['queue-name', 'priority-class']);
  return KUEUE_LABELS.find((label) => label.endsWith(`/${name}`));
}
