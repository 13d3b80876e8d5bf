import { invalid } from '../admission/checks.ts';
import type { Refusal } from '../cluster/api-admission.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { DisruptionBudgets } from '../cluster/disruption-budgets.ts';
import type { AssignedPods } from '../controllers/assigned-pods.ts';
import type { Input } from '../engine/engine.ts';
import { qualifiedPlural } from '../model/api-resources.ts';
import { templateOf, withDraws } from '../model/draws.ts';
import { formatDuration } from '../model/duration.ts';
import type { Manifest } from '../model/meta.ts';
import { isNode } from '../model/node.ts';
import { objectKey } from '../model/object-key.ts';
import type { ClusterSpec, Submission } from '../model/scenario.ts';
import {
  type Action,
  type ApplyAction,
  type DrainAction,
  type Step,
  StepRefusal,
  type Target,
} from '../model/steps.ts';
import { ValueError } from '../model/value-error.ts';
import { drawnSubmission } from '../set-up.ts';
import { Drain, Drains } from './drain.ts';
import { cordoned, relabelled, scaled, tainted } from './edits.ts';
import { Finder } from './finder.ts';
import type { Subject } from './subject.ts';

/** Kinds that are forgotten once they finish, unless something may still look at them. */
const FLEETING_KINDS = /^(Pod|Workload|JobSet|(?!CronJob)\w*Job)$/;

function keyOf({ kind, metadata }: Manifest): string {
  return objectKey(kind, metadata);
}

function targetOf({ kind, metadata: { name, namespace } }: Manifest): Target {
  return { kind, name, namespace };
}

function definedManifests({ setup, objects }: ClusterSpec): Map<string, Manifest> {
  const manifests = [...setup, ...objects.map(({ template }) => template.manifest)];
  return new Map(manifests.map((manifest) => [keyOf(manifest), manifest]));
}

function notFound({ kind, name }: Target): string {
  return name === undefined ? `it matches no ${kind}` : `${qualifiedPlural(kind)} "${name}" not found`;
}

/** Carries out a cluster's steps. One that kubectl would refuse has the effect that it would have there, and warns. */
export class Timeline implements Input {
  /** A step comes after the objects that are created at its time. */
  readonly order = Number.MAX_SAFE_INTEGER;
  readonly #cluster: Cluster;
  /** Last first. */
  readonly #steps: Step[];
  readonly #finder: Finder;
  readonly #drains: Drains;
  /** The scenario's own manifests count as applied. */
  readonly #lastApplied: Map<string, Manifest>;
  /** Of the step under way. */
  #refusals: string[] = [];

  constructor(cluster: Cluster, budgets: DisruptionBudgets, assigned: AssignedPods) {
    this.#cluster = cluster;
    this.#steps = cluster.spec.timeline.toSorted((a, b) => a.at - b.at).reverse();
    this.#finder = new Finder(cluster, assigned);
    this.#drains = new Drains(cluster, budgets, assigned);
    this.#lastApplied = definedManifests(cluster.spec);
    const targets = this.#steps.flatMap(({ action }) => ('targets' in action ? action.targets : []));
    const isGenerated = (target: Target) =>
      target.name !== undefined && !this.#lastApplied.has(objectKey(target.kind, target));
    if (targets.some((target) => FLEETING_KINDS.test(target.kind) && isGenerated(target))) cluster.keepsFinished = true;
    cluster.engine.addInput(this);
  }

  get time(): number {
    return this.#steps.at(-1)?.at ?? Infinity;
  }

  deliver(): void {
    const step = this.#steps.pop();
    if (!step) return;
    this.#refusals = [];
    this.#perform(step, step.action);
    const { length } = this.#refusals;
    if (length > 0) this.#warn(step, this.#refusals[0] + (length > 1 ? ` (and ${length - 1} more)` : ''));
  }

  #warn({ at, command }: Step, message: string): void {
    this.#cluster.warn(`The step "${command}" at ${formatDuration(at)} failed: ${message}`);
  }

  #perform(step: Step, action: Action): void {
    if (action.verb === 'create') for (const manifest of action.manifests) this.#create(manifest);
    else if (action.verb === 'apply') for (const manifest of action.manifests) this.#apply(manifest, action);
    else if (action.verb === 'drain') this.#drain(step, action);
    else if (action.verb === 'fail' || action.verb === 'recover')
      for (const target of action.targets) this.#setResponding(target, action.verb === 'recover');
    else {
      const isQuiet = action.verb === 'delete' && action.ignoreNotFound;
      const subjects = action.targets.flatMap((target) => {
        const found = this.#finder.subjects(target);
        // Whether finished work is still there to be selected must not show.
        const mayBeEmpty = target.name === undefined && (action.targets.length > 1 || FLEETING_KINDS.test(target.kind));
        if (found.length === 0 && !isQuiet && !mayBeEmpty) this.#refusals.push(notFound(target));
        return found;
      });
      for (const subject of subjects) this.#attempt(subject, () => this.#change(subject, action));
    }
  }

  #setResponding(target: Target, isResponding: boolean): void {
    if (target.kind === 'MultiKueueCluster') this.#cluster.emit.workerResponseChanged(target.name ?? '', isResponding);
    else for (const node of this.#nodes([target])) this.#cluster.setResponding(node, isResponding);
  }

  #attempt(subject: Subject, change: () => Refusal | undefined): void {
    try {
      const refusal = change();
      if (refusal) this.#refusals.push(refusal.message(subject.manifest().metadata.name));
    } catch (error) {
      if (!(error instanceof StepRefusal || error instanceof ValueError)) throw error;
      this.#refusals.push(error.message);
    }
  }

  #change(subject: Subject, action: Action): Refusal | undefined {
    if (action.verb === 'delete') return void subject.delete(action);
    const live = subject.manifest();
    if (action.verb === 'label') return subject.relabel(relabelled(live.metadata.labels, action));
    if (action.verb === 'scale') return subject.update(scaled(live, action), 'scale');
    if (action.verb === 'patch') return this.#update(subject, live, action.patch(live, this.#cluster.engine.now));
    if (!isNode(live)) return undefined;
    return subject.update(action.verb === 'taint' ? tainted(live, action) : cordoned(live, action.verb === 'cordon'));
  }

  #update(subject: Subject, live: Manifest, changed: Manifest): Refusal | undefined {
    if (keyOf(changed) !== keyOf(live)) throw new StepRefusal('the name, namespace and kind cannot be changed');
    if (changed.invalid) return invalid(changed.kind, changed.invalid);
    const { template, draws } = this.#submissionOf(changed);
    return subject.update(withDraws(template.manifest, draws));
  }

  #submissionOf(manifest: Manifest): Submission {
    return drawnSubmission(this.#cluster, templateOf(manifest, manifest.metadata.name));
  }

  #create(manifest: Manifest): void {
    const refusal = this.#cluster.submit(this.#submissionOf(manifest));
    if (refusal) this.#refusals.push(refusal.message(manifest.metadata.name));
    else this.#lastApplied.set(keyOf(manifest), manifest);
  }

  #apply(manifest: Manifest, { merge }: ApplyAction): void {
    const target = targetOf(manifest);
    const [subject] = this.#finder.subjects(target);
    if (!subject) this.#create(manifest);
    else
      this.#attempt(subject, () => {
        const live = subject.manifest();
        const refusal = this.#update(
          subject,
          live,
          merge(live, this.#lastApplied.get(objectKey(target.kind, target)) ?? manifest, manifest),
        );
        if (!refusal) this.#lastApplied.set(objectKey(target.kind, target), manifest);
        return refusal;
      });
  }

  #nodes(targets: readonly Target[]): number[] {
    return targets.flatMap((target) => {
      const found = this.#finder.nodes(target);
      if (found.length === 0) this.#refusals.push(notFound(target));
      return found;
    });
  }

  #drain(step: Step, action: DrainAction): void {
    const cluster = this.#cluster;
    const { nodes } = cluster;
    const found = this.#nodes(action.targets);
    const [missing] = this.#refusals;
    const chosen = missing ? [] : found;
    for (const node of chosen)
      if (!nodes.manifest[node].spec?.unschedulable) cluster.updateNode(node, cordoned(nodes.manifest[node], true));
    const names = chosen.map((node) => nodes.name[node]);
    const drain = new Drain(this.#drains, step, action, names, (message) => this.#warn(step, message));
    if (missing) drain.refuse(missing);
    cluster.emit.drainBegan(drain);
  }
}
