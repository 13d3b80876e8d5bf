import type { DaemonSet, ReplicaSet, StatefulSet } from '../../model/apps.ts';
import type { LabelSelector } from '../../model/meta.ts';
import { ServiceController } from './service-controller.ts';

/** An owner of the `apps` group, whose spec says which pods are its own and when they are available. */
export abstract class AppsController<
  Type extends ReplicaSet | StatefulSet | DaemonSet,
> extends ServiceController<Type> {
  get selector(): LabelSelector {
    return this.object.manifest.spec.selector;
  }

  protected get minReadySeconds(): number {
    return this.object.manifest.spec.minReadySeconds ?? 0;
  }
}
