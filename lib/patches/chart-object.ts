import { isJsonObject, type JsonObject, type JsonValue, mapAt, stringAt } from '../base/json';
import { builtInKind } from '../kernel/built-in-apis';
import type { Alias } from '../kernel/helm/chart-facts';
import { groupOf, type KubernetesObject, type StringMap } from '../kernel/kubernetes';
import { metadataRemovals } from './metadata-removals';
import { PatchError } from './patch-error';
import type { Identity, Patchable } from './patchable';
import type { Patch, PatchBody } from './read-patches';
import { strategicMerge } from './strategic-merge';
import { literally, type PatchTarget, targetMatcher } from './target';

/** A patch on its way to a release's post-renderer. */
export interface RoutedPatch {
  readonly target: PatchTarget;
  readonly body: PatchBody;
  readonly wide?: boolean;
}

/** An object that only comes into being when Helm renders a release. We know its kind and name, and no more. */
export class ChartObject implements Patchable {
  private deleted = false;

  constructor(
    private kind: string,
    private name: string,
    private readonly releaseNamespace: string,
    private readonly aliases: readonly Alias[],
    private readonly route: (patch: RoutedPatch) => void,
  ) {}

  get identities(): Identity[] {
    const { kind, name, releaseNamespace } = this;
    const within = (namespace: string): string | undefined =>
      builtInKind(kind)?.clusterScoped ? undefined : namespace;
    const kfd = this.aliases.map((alias) => ({
      kind,
      name: alias.kfdName,
      namespace: within(alias.kfdNamespace ?? releaseNamespace),
    }));
    return this.deleted ? [] : [...kfd, { kind, name, namespace: within(releaseNamespace) }];
  }

  isNamedBy(patch: KubernetesObject): boolean {
    if (patch.kind !== this.kind) return false;
    const builtIn = builtInKind(this.kind);
    if (builtIn && groupOf(builtIn) !== groupOf(patch)) return false;
    // A custom resource may be cluster-scoped, so a patch without a namespace is accepted.
    const given = patch.metadata.namespace ?? (builtIn ? 'default' : undefined);
    return this.identities.some(
      ({ name, namespace }) => name === patch.metadata.name && (!namespace || !given || namespace === given),
    );
  }

  /** Labels and annotations are left to the post-renderer, which sees them. */
  isSelectedBy({ group, version, kind, name, namespace }: PatchTarget): boolean {
    const apiVersion = builtInKind(this.kind)?.apiVersion;
    if (!apiVersion && group && !kind && !group.includes('.')) return false;
    const matches = targetMatcher({ kind, name, namespace, ...(apiVersion ? { group, version } : {}) });
    return this.identities.some(({ kind: own, ...metadata }) =>
      matches({ apiVersion: apiVersion ?? '', kind: own, metadata }),
    );
  }

  apply({ body, target: given = {}, options, wide }: Patch): void {
    if (this.kind === 'Secret' && setsData(body)) {
      throw new PatchError(
        'a chart makes this Secret, so its new data would be written into the HelmRelease and committed',
        "make a Secret of your own, and name it in the chart's values",
      );
    }
    const { group, version, labelSelector, annotationSelector } = given;
    // No namespace: many charts render none, and kustomize would then skip the patch silently.
    const target = { group, version, kind: this.kind, name: literally(this.name), labelSelector, annotationSelector };
    if (!isJsonObject(body)) {
      this.route({ target, body, wide });
      return;
    }
    const { kind, name } = this;
    const apiVersion = builtInKind(kind)?.apiVersion ?? stringAt(body, 'apiVersion') ?? 'v1';
    const result = strategicMerge({ apiVersion, kind, metadata: { name } }, body, options);
    const containers = Object.assign({}, ...this.aliases.map((alias) => alias.containers));
    // kustomize goes by the target, and `verify` knows the copies of a wide patch by their text being the same.
    const head = wide ? { apiVersion: 'v1', kind: 'Any' } : { apiVersion, kind };
    const merging = (content: JsonObject, metadata: JsonObject): JsonObject => ({
      ...content,
      ...head,
      metadata: { ...metadata, name: wide ? 'any' : name, namespace: undefined },
    });
    const { metadata, scaffold, operations } = metadataRemovals(body);
    const content = merging(renameContainers(body, containers), metadata);
    // Flux has no patch options, so a new name or kind takes a JSON patch.
    const renames = [
      ...(result && result.metadata.name !== name ? [{ path: '/metadata/name', value: result.metadata.name }] : []),
      ...(result && result.kind !== kind ? [{ path: '/kind', value: result.kind }] : []),
    ];
    const steps = [...operations, ...renames.map((rename) => ({ op: 'replace' as const, ...rename }))];
    if (steps.length === 0 || !onlyNames(content)) this.route({ target, wide, body: content });
    if (operations.length > 0) this.route({ target, wide, body: merging({}, scaffold) });
    if (steps.length > 0) this.route({ target, wide, body: steps });
    if (labelSelector || annotationSelector) return;
    this.deleted = result === undefined;
    this.kind = result?.kind ?? kind;
    this.name = result?.metadata.name ?? name;
  }
}

function onlyNames(patch: JsonObject): boolean {
  const fields = [...Object.entries(patch), ...Object.entries(mapAt(patch, 'metadata'))];
  return fields.every(
    ([key, value]) => value === undefined || ['apiVersion', 'kind', 'metadata', 'name'].includes(key),
  );
}

function setsData(body: PatchBody): boolean {
  if (!isJsonObject(body)) return body.some(({ path, value }) => /^\/(data|stringData)(\/|$)/.test(path) && value);
  return ['data', 'stringData'].some((field) => Object.values(mapAt(body, field)).some((value) => value !== null));
}

function renameContainers(patch: JsonObject, names: StringMap): JsonObject {
  const visit = (key: string, value: JsonValue | undefined): JsonValue | undefined => {
    if (isJsonObject(value)) return renameContainers(value, names);
    if (!Array.isArray(value) || (key !== 'containers' && key !== 'initContainers')) return value;
    return value.map((item: JsonValue) => {
      const name = stringAt(names, stringAt(item, 'name') ?? '');
      return name && isJsonObject(item) ? { ...item, name } : item;
    });
  };
  return Object.fromEntries(Object.entries(patch).map(([key, value]) => [key, visit(key, value)]));
}
