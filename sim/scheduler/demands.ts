import type { Cluster } from '../cluster/cluster.ts';
import { type AdmittedTemplate, type Shape, UNSHARED } from '../cluster/shape.ts';
import { setAt } from '../engine/columns.ts';
import type { ChangeLog } from './change-log.ts';
import { Demand } from './demand.ts';
import { DEFAULT_SCHEDULER } from './enabled-plugins.ts';
import { NodeRules } from './node-rules.ts';
import type { NodeNeeds } from './plugin.ts';
import { BoundVolumes } from './plugins/volume-binding.ts';
import { zonesOf } from './plugins/volume-zone.ts';
import type { Profile } from './profile.ts';

/** What is worked out once for each admitted template. */
interface Blueprint {
  readonly rules: NodeRules;
  /** Whether a dynamic plugin has a stake in it, as of this position of the log of edits. */
  isInvolved: boolean;
  checkedAt: number;
}

/** Compiles pods, and shares the results among all that are alike, whichever template they come from. */
export class Demands {
  readonly #cluster: Cluster;
  readonly #edits: ChangeLog;
  readonly #profiles: readonly Profile[];
  readonly #volumes: BoundVolumes;
  readonly #blueprints: (Blueprint | undefined)[] = [];
  readonly #byShape: (Demand | undefined)[] = [];
  readonly #rules = new Map<string, NodeRules>();
  readonly #demands = new Map<string, Demand>();

  constructor(cluster: Cluster, edits: ChangeLog, profiles: readonly Profile[]) {
    this.#cluster = cluster;
    this.#edits = edits;
    this.#profiles = profiles;
    this.#volumes = new BoundVolumes(cluster);
  }

  /** `undefined` if no profile has the pod's scheduler name. */
  of(pod: number): Demand | undefined {
    const shape = this.#cluster.pods.shape[pod];
    const known = shape.id >= 0 && shape.id < this.#byShape.length ? this.#byShape[shape.id] : undefined;
    if (known && this.#volumes.isEmpty) return known;
    const rules = this.#blueprintOf(shape.admitted)?.rules;
    if (!rules) return undefined;
    const volumes = this.#volumes.isEmpty ? undefined : this.#volumes.of(pod);
    if (volumes?.length)
      return this.#intern(this.#rulesFor(rules.profile, { spec: shape.admitted.spec, volumes }), shape);
    if (shape.id === UNSHARED) return new Demand(rules, shape);
    const demand = known ?? this.#intern(rules, shape);
    setAt(this.#byShape, shape.id, demand);
    return demand;
  }

  rulesOf(admitted: AdmittedTemplate): NodeRules | undefined {
    return this.#blueprintOf(admitted)?.rules;
  }

  /** Whether the template alone gives a dynamic plugin something to do. */
  isInvolved(admitted: AdmittedTemplate): boolean {
    const blueprint = this.#blueprintOf(admitted);
    if (!blueprint) return false;
    if (blueprint.checkedAt !== this.#edits.position) {
      blueprint.isInvolved = blueprint.rules.profile.concerns(admitted.spec);
      blueprint.checkedAt = this.#edits.position;
    }
    return blueprint.isInvolved;
  }

  #blueprintOf(admitted: AdmittedTemplate): Blueprint | undefined {
    const known = admitted.id < this.#blueprints.length ? this.#blueprints[admitted.id] : undefined;
    return known ?? this.#compile(admitted);
  }

  #compile({ id, spec }: AdmittedTemplate): Blueprint | undefined {
    const profile = this.#profiles.find(({ name }) => name === (spec.schedulerName || DEFAULT_SCHEDULER));
    if (!profile) return undefined;
    setAt(this.#blueprints, id, {
      rules: this.#rulesFor(profile, { spec, volumes: [] }),
      isInvolved: false,
      checkedAt: 0,
    });
    return this.#blueprints[id];
  }

  #rulesFor(profile: Profile, needs: NodeNeeds): NodeRules {
    const { nodeSelector, affinity, tolerations } = needs.spec;
    const places = needs.volumes.map(({ spec, metadata }) => [spec?.nodeAffinity, zonesOf(metadata.labels)]);
    const key = JSON.stringify([profile.name, nodeSelector, affinity?.nodeAffinity, tolerations, places]);
    const rules = this.#rules.get(key) ?? new NodeRules(this.#rules.size, this.#edits, profile, needs);
    this.#rules.set(key, rules);
    return rules;
  }

  #intern(rules: NodeRules, shape: Shape): Demand {
    if (shape.id === UNSHARED) return new Demand(rules, shape);
    const key = `${rules.id} ${shape.admitted.priority} ${shape.scoringCpu} ${shape.scoringMemory} ${shape.requests.join()}`;
    const demand = this.#demands.get(key) ?? new Demand(rules, shape);
    this.#demands.set(key, demand);
    return demand;
  }
}
