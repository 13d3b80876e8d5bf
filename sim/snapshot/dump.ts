import { POD_TEMPLATE_HASH, withLabel } from '../controllers/apps/revision.ts';
import type { Deployment, ReplicaSet } from '../model/apps.ts';
import type { WorkTemplate } from '../model/draws.ts';
import { labelOf, type Manifest, type OwnerReference } from '../model/meta.ts';
import { objectKey } from '../model/object-key.ts';
import { isPod, type Pod } from '../model/pod.ts';
import type { TimedObject } from '../model/scenario.ts';

export function controllerReference({ metadata }: Manifest): OwnerReference | undefined {
  const references = metadata.ownerReferences ?? [];
  return references.find(({ controller }) => controller) ?? references[0];
}

export function hasStopped({ status }: Pod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}

const isDeployment = (manifest: Manifest | undefined): manifest is Deployment => manifest?.kind === 'Deployment';

/** The work of a dump, and who owns what. An owner counts as part of it even where an overlay has replaced it. */
export class Dump {
  readonly templates = new Map<Manifest, WorkTemplate>();
  readonly #byKey = new Map<string, WorkTemplate>();

  constructor(objects: readonly TimedObject[]) {
    const initial = objects.filter(({ time, template }) => time === 0 && !template.manifest.invalid);
    for (const { template } of initial) this.#index(template);
    const dumped = initial
      .map(({ template }) => template)
      .filter(({ manifest }) => manifest.metadata.creationTimestamp);
    this.#inferReplicaSets(dumped.map(({ manifest }) => manifest).filter(isPod));
    for (const template of dumped) this.templates.set(template.manifest, template);
    // A map's iteration takes in what is added meanwhile, and so climbs to the top.
    for (const manifest of this.templates.keys()) {
      const owner = this.#ownerTemplate(manifest);
      if (owner) this.templates.set(owner.manifest, owner);
    }
  }

  /** Its owner, that one's owner, and so on, as far as the input has them. */
  ancestors(manifest: Manifest): Manifest[] {
    const line: Manifest[] = [];
    for (let owner = this.#ownerTemplate(manifest); owner; owner = this.#ownerTemplate(owner.manifest)) {
      if (owner.manifest === manifest || line.includes(owner.manifest)) break;
      line.push(owner.manifest);
    }
    return line;
  }

  #index(template: WorkTemplate): void {
    const { kind, metadata } = template.manifest;
    this.#byKey.set(objectKey(kind, metadata), template);
  }

  #ownerTemplate(manifest: Manifest): WorkTemplate | undefined {
    const owner = controllerReference(manifest);
    return (
      owner && this.#byKey.get(objectKey(owner.kind, { namespace: manifest.metadata.namespace, name: owner.name }))
    );
  }

  /** A dump of Deployments and pods alone lacks the link between them, and each pod would be made a second time. */
  #inferReplicaSets(pods: readonly Pod[]): void {
    const inferred = new Map<string, { deployment: Deployment; name: string; hash: string; replicas: number }>();
    for (const pod of pods) {
      const { namespace, labels, deletionTimestamp } = pod.metadata;
      const { kind, name = '' } = controllerReference(pod) ?? {};
      const hash = labelOf(labels, POD_TEMPLATE_HASH);
      if (kind !== 'ReplicaSet' || !hash || this.#ownerTemplate(pod)) continue;
      const key = objectKey('Deployment', { namespace, name: name.slice(0, -hash.length - 1) });
      const deployment = this.#byKey.get(key)?.manifest;
      if (!isDeployment(deployment)) continue;
      const set = inferred.get(`${namespace}/${name}`) ?? { deployment, name, hash, replicas: 0 };
      if (!deletionTimestamp && !hasStopped(pod)) set.replicas++;
      inferred.set(`${namespace}/${name}`, set);
    }
    for (const { deployment, name, hash, replicas } of inferred.values()) {
      const { apiVersion, kind, metadata, spec } = deployment;
      const { namespace, creationTimestamp, annotations } = metadata;
      const template = withLabel(spec.template, POD_TEMPLATE_HASH, hash);
      const ownerReferences = [{ apiVersion, kind, name: metadata.name, controller: true }];
      const manifest: ReplicaSet = {
        apiVersion,
        kind: 'ReplicaSet',
        metadata: {
          name,
          namespace,
          creationTimestamp,
          annotations,
          ownerReferences,
          labels: template.metadata?.labels,
        },
        spec: { replicas, template, selector: spec.selector },
      };
      this.#index({
        manifest,
        variables: this.#byKey.get(objectKey(kind, metadata))?.variables ?? [],
        className: name,
      });
    }
  }
}
