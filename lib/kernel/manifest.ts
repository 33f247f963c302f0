import { ApiObject, ApiObjectMetadataDefinition, App, JsonPatch, type OwnerReference, resolve } from 'cdk8s';
import type { Construct } from 'constructs';
import { deepMerge, type JsonObject, settle } from '../base/json';
import { defineAttachment } from './attachment';
import { isBuiltInClusterScoped } from './built-in-apis';
import { ChartState, type Step } from './chart-state';
import { apiOf, type KubernetesObject } from './kubernetes';
import type { Guarded, ReleaseInfo } from './model';
import { finalize } from './phases';
import { type BuiltCluster, clusterSoFar } from './registry';
import { enclosingUnit } from './unit-info';

/** Outside `FleetApp`, the label that says which install step an object belongs to. */
export const UNIT_LABEL = 'flotilla/unit';

/** cdk8s gives every app three resolvers after the user's own, for `Lazy` and the like, which `settle` covers. */
const STOCK_RESOLVERS = 3;

/** Computes fields that depend on the rest of the cluster, such as the list of all its namespaces. */
export type FinalFields = (cluster: BuiltCluster) => JsonObject;

export interface ManifestOptions {
  /**
   * Fields whose change stops `flotilla diff`: each dotted path, with the consequence of changing it.
   * @default - none
   */
  readonly guarded?: Guarded;
  /**
   * Fields that are computed once every construct is built. The object's own fields win over them.
   * @default - none
   */
  readonly final?: FinalFields;
  /** @internal */
  readonly release?: ReleaseInfo;
}

/** What escape hatches have done to a Manifest. */
interface Edits {
  readonly metadata: WatchedMetadata;
  /** `byOwner` marks a patch from the build that made the Manifest, which a second build repeats by itself. */
  readonly patches: { readonly patch: JsonPatch; readonly byOwner: boolean }[];
  /** The edits of the Manifests that this one has replaced. */
  readonly predecessors: Set<Edits>;
  /** In a stock chart, the object with its data protection. It is set each time that the chart is written. */
  written?: KubernetesObject;
}

/** @internal */
export const EDITS = defineAttachment<Edits>('edits');

/** @internal */
export const ENTRY_FIELDS = defineAttachment<Omit<ManifestOptions, 'final'>>('entry-fields');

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
  override readonly metadata: ApiObjectMetadataDefinition;
  private readonly edits: Edits;
  private readonly final?: FinalFields;
  private readonly step?: Step;

  constructor(
    scope: Construct,
    id: string,
    private readonly body: KubernetesObject,
    { final, ...entryFields }: ManifestOptions = {},
  ) {
    const { apiVersion, kind, metadata: own } = body;
    super(scope, id, { apiVersion, kind, metadata: { name: own.name, namespace: own.namespace } });
    const { treeApp, step } = ChartState.of(this);
    const unit = enclosingUnit(this);
    // The platform's own objects omit the namespace only if they are cluster-scoped.
    const takesNamespace = this.chart.namespace && unit?.foreign !== false && !isBuiltInClusterScoped(apiOf(body));
    const namespace = own.namespace ?? (takesNamespace ? this.chart.namespace : undefined);
    const metadata = new WatchedMetadata({ name: own.name, namespace, apiObject: this });
    metadata.changed = namespace !== own.namespace;
    for (const [key, value] of Object.entries(this.chart.labels)) metadata.addLabel(key, own.labels?.[key] ?? value);
    if (unit && !treeApp) metadata.addLabel(UNIT_LABEL, unit.name);
    this.metadata = metadata;
    this.edits = { metadata, patches: [], predecessors: new Set() };
    this.final = final;
    this.step = step;
    EDITS.set(this, this.edits);
    ENTRY_FIELDS.set(this, entryFields);
  }

  override addJsonPatch(...operations: JsonPatch[]): void {
    const byOwner = this.step !== undefined && ChartState.of(this).step === this.step;
    this.edits.written = undefined;
    this.edits.patches.push(...operations.map((patch) => ({ patch, byOwner })));
  }

  override toJson(): KubernetesObject {
    if (this.edits.written) return this.edits.written;
    finalize(this);
    const { apiVersion, kind } = this.body;
    const body = this.resolved(this.final ? deepMerge(this.final(clusterSoFar(this)), this.body) : this.body);
    const object = { apiVersion, kind, metadata: body.metadata as JsonObject, ...body };
    const { predecessors, patches } = this.edits;
    for (const { metadata } of [...predecessors, this.edits]) {
      if (metadata.changed) object.metadata = settle(deepMerge(object.metadata, metadata.toJson())) as JsonObject;
    }
    const inherited = [...predecessors].flatMap((edits) => edits.patches.filter(({ byOwner }) => !byOwner));
    const all = [
      ...patches.filter(({ byOwner }) => byOwner),
      ...inherited,
      ...patches.filter(({ byOwner }) => !byOwner),
    ];
    return all.length > 0 ? JsonPatch.apply(object, ...all.map(({ patch }) => patch)) : (object as KubernetesObject);
  }

  /** cdk8s's `resolve` is slow, so it runs only in an app that has resolvers of its own. */
  private resolved(body: JsonObject): JsonObject {
    const hasResolvers = App.of(this).resolvers.length > STOCK_RESOLVERS;
    return settle(hasResolvers ? resolve([], body, this) : body) as JsonObject;
  }
}
