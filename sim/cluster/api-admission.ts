import type { Draws } from '../model/draws.ts';
import type { Manifest } from '../model/meta.ts';
import type { ApiObject } from './api-object.ts';
import type { PodOwner } from './pod-owner.ts';
import type { PodTemplate } from './pod-template.ts';
import type { Shape } from './shape.ts';

/** The API server's no. */
export class Refusal {
  readonly reason: 'Invalid' | 'Forbidden' | 'ExceededQuota' | 'AlreadyExists';
  /** Its text, for an object of that name. Ask at once: it may read a quota's present usage. */
  readonly message: (name: string) => string;
  /** Whether it could pass once other objects have gone. */
  readonly mayPassLater: boolean;

  constructor(reason: Refusal['reason'], message: Refusal['message'], mayPassLater = false) {
    this.mayPassLater = mayPassLater;
    this.reason = reason;
    this.message = message;
  }
}

/** The built-in admission plugins. Quotas follow their usage by watching the cluster. */
export interface ApiAdmission {
  /** Defaults and validates a new pod. `draws` may be overwritten after the call. */
  shapeOf(template: PodTemplate, draws: Draws): Shape | Refusal;
  /** An existing pod's shape under a derived template: its resources and priority stay as they were admitted. */
  reshape(shape: Shape, template: PodTemplate): Shape;
  checkQuota(shape: Shape): Refusal | undefined;
  /** An update can move a pod into a quota's scope. */
  checkQuotaChange(shape: Shape, previous: Shape): Refusal | undefined;
  /** Any other object, new or changed. */
  checkObject(manifest: Manifest, draws: Draws, previous?: Manifest): Refusal | undefined;
}

export interface Webhook {
  /** `previous` is set for an update. */
  validateObject(manifest: Manifest, previous?: ApiObject): Refusal | undefined;
}

export interface PodWebhook {
  validatePod(template: PodTemplate, owner: PodOwner): Refusal | undefined;
  /** The pod has its row, but nobody has seen it: set its gates, finalizer or job. */
  mutatePod(pod: number): void;
}
