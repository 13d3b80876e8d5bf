import { isFields } from '../model/fields.ts';
import { type Labels, labelOf, type Manifest } from '../model/meta.ts';
import type { Node, Taint } from '../model/node.ts';
import { type LabelAction, type ScaleAction, StepRefusal, type TaintAction } from '../model/steps.ts';

/** New taints go first, which decides the one that the scheduler's messages name. */
export function tainted(node: Node, { add, remove, overwrite }: TaintAction): Node {
  const old = node.spec?.taints ?? [];
  const isLike = (taint: Taint, { key, effect = taint.effect }: TaintAction['remove'][number]) =>
    taint.key === key && taint.effect === effect;
  const taken = old.filter((taint) => add.some((added) => isLike(taint, added))).map(({ key }) => key);
  if (taken.length > 0 && !overwrite)
    throw new StepRefusal(
      `node ${node.metadata.name} already has ${taken.join(',')} taint(s) with same effect(s) and --overwrite is false`,
    );
  const absent = remove.find((unwanted) => !old.some((taint) => isLike(taint, unwanted)));
  if (absent) throw new StepRefusal(`taint "${absent.key}" not found on node ${node.metadata.name}`);
  const kept = old.filter((taint) => ![...add, ...remove].some((changed) => isLike(taint, changed)));
  return { ...node, spec: { ...node.spec, taints: [...add, ...kept] } };
}

export function relabelled(labels: Labels | undefined, { set, remove, overwrite }: LabelAction): Labels {
  for (const [key, value] of Object.entries(set)) {
    const old = labelOf(labels, key) ?? value;
    if (old !== value && !overwrite)
      throw new StepRefusal(`'${key}' already has a value (${old}), and --overwrite is false`);
  }
  return Object.fromEntries(Object.entries({ ...labels, ...set }).filter(([key]) => !remove.includes(key)));
}

export function cordoned(node: Node, unschedulable: boolean): Node {
  return { ...node, spec: { ...node.spec, unschedulable } };
}

export function scaled(manifest: Manifest, { replicas, currentReplicas }: ScaleAction): Manifest & { spec: object } {
  const spec = 'spec' in manifest && isFields(manifest.spec) ? manifest.spec : {};
  const current = spec.replicas ?? 1;
  if ((currentReplicas ?? current) !== current)
    throw new StepRefusal(`Expected replicas to be ${currentReplicas}, was ${current}`);
  return { ...manifest, spec: { ...spec, replicas } };
}
