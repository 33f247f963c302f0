import { ApiObject, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { hostOf } from './host';
import { deepMerge, type JsonObject, settle } from './json';
import type { KubernetesObject } from './kubernetes';
import type { Guarded, ReleaseInfo } from './model';

/** Outside `FleetApp`, the label that says which install step an object belongs to. */
export const UNIT_LABEL = 'flotilla/unit';

export interface ManifestOptions {
  /**
   * Fields, by dotted path, at whose change `flotilla diff` stops, each with what the change does.
   * @default - none
   */
  readonly guarded?: Guarded;
  /** @internal */
  readonly release?: ReleaseInfo;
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

  private readonly jsonPatches: JsonPatch[] = [];

  constructor(
    scope: Construct,
    id: string,
    private readonly body: KubernetesObject,
    private readonly options: ManifestOptions = {},
  ) {
    const { name, namespace } = body.metadata;
    super(scope, id, { apiVersion: body.apiVersion, kind: body.kind, metadata: { name, namespace } });
    if (hostOf(this)) return;
    const unit = this.node.scopes.findLast((above): above is Construct & { unitName: string } => 'unitName' in above);
    if (unit) this.metadata.addLabel(UNIT_LABEL, unit.unitName);
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    this.jsonPatches.push(...operations);
  }

  override toJson(): KubernetesObject {
    const { apiVersion, kind, metadata, ...content } = this.body;
    // A chart's namespace would be stamped on cluster-scoped objects too.
    const added: JsonObject = { ...this.metadata.toJson(), namespace: metadata.namespace };
    const object = {
      apiVersion,
      kind,
      metadata: settle(deepMerge(settle(metadata) as JsonObject, added)),
      ...(settle(content) as JsonObject),
    };
    return this.jsonPatches.length > 0 ? JsonPatch.apply(object, ...this.jsonPatches) : (object as KubernetesObject);
  }
}
