import { ApiObject, ApiObjectMetadataDefinition, JsonPatch, type OwnerReference } from 'cdk8s';
import type { Construct } from 'constructs';
import { deepMerge, type JsonObject, settle } from '../base/json';
import { hostOf } from './host';
import type { KubernetesObject } from './kubernetes';
import type { Guarded, ReleaseInfo } from './model';

/** Outside `FleetApp`, the label that says which install step an object belongs to. */
const UNIT_LABEL = 'flotilla/unit';

export interface ManifestOptions {
  /**
   * Fields, by dotted path, at whose change `flotilla diff` stops, each with what the change does.
   * @default - none
   */
  readonly guarded?: Guarded;
  /** @internal */
  readonly release?: ReleaseInfo;
}

/** Knows whether an escape hatch has been used, since working out what it added is slow. */
class WatchedMetadata extends ApiObjectMetadataDefinition {
  changed = false;

  override addLabel(key: string, value: string): void {
    this.changed = true;
    super.addLabel(key, value);
  }

  override addAnnotation(key: string, value: string): void {
    this.changed = true;
    super.addAnnotation(key, value);
  }

  override addFinalizers(...finalizers: string[]): void {
    this.changed = true;
    super.addFinalizers(...finalizers);
  }

  override addOwnerReference(owner: OwnerReference): void {
    this.changed = true;
    super.addOwnerReference(owner);
  }

  override add(key: string, value: unknown): void {
    this.changed = true;
    super.add(key, value);
  }
}

/** An object that is written as it is given. A stock `ApiObject` drops `null`, which means something to Helm. */
export class Manifest extends ApiObject {
  /**
   * `instanceof` cannot tell: cdk8s makes it true of every ApiObject.
   * @internal
   */
  static optionsOf(object: ApiObject): ManifestOptions | undefined {
    return Object.prototype.isPrototypeOf.call(Manifest.prototype, object) ? (object as Manifest).options : undefined;
  }

  override readonly metadata: ApiObjectMetadataDefinition;
  private readonly watched: WatchedMetadata;
  private readonly jsonPatches: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly body: KubernetesObject,
    private readonly options: ManifestOptions = {},
  ) {
    const { name, namespace } = body.metadata;
    super(scope, id, { apiVersion: body.apiVersion, kind: body.kind, metadata: { name, namespace } });
    this.watched = new WatchedMetadata({ name, namespace, apiObject: this });
    this.metadata = this.watched;
    for (const [key, value] of Object.entries(this.chart.labels)) this.metadata.addLabel(key, value);
    if (hostOf(this)) return;
    const unit = this.node.scopes.findLast((above): above is Construct & { unitName: string } => 'unitName' in above);
    if (unit) this.metadata.addLabel(UNIT_LABEL, unit.unitName);
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    this.jsonPatches.push(...operations);
  }

  override toJson(): KubernetesObject {
    const { apiVersion, kind } = this.body;
    const body = settle(this.body) as JsonObject;
    const own = body.metadata as JsonObject;
    const object = { apiVersion, kind, metadata: own, ...body };
    if (this.watched.changed) object.metadata = settle(deepMerge(own, this.metadata.toJson())) as JsonObject;
    return this.jsonPatches.length > 0 ? JsonPatch.apply(object, ...this.jsonPatches) : (object as KubernetesObject);
  }
}
