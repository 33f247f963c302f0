import { deepMerge, isJsonObject, type JsonObject, listAt, stringAt, valueAt } from '../../../base/json';
import { shorten } from '../../../base/names';
import { type DrivenMember, secretRefOf } from '../../../kernel/driven';
import { helmNamesOf } from '../../../kernel/helm/names';
import { apiOf, FLUX_NAMESPACE, groupOf, HELM_RELEASE, type KubernetesObject } from '../../../kernel/kubernetes';
import type { ClusterModel } from '../../../kernel/model';
import { secretId } from '../../../kernel/secrets/folder';
import { pathInSource, type TreeSource } from '../../../kernel/tree-app';

/** Rewrites what Flux's controllers read of one member, so that it can live on the hub. */
export class RemoteObjects {
  /** The Secrets, as `namespace/name`, that the controllers read, and that therefore have to be on the hub. */
  readonly carriedSecrets = new Set<string>();
  private readonly valueMaps = new Set<string>();
  /** The names that the member has in more than one namespace. */
  private readonly ambiguous = new Set<string>();

  constructor(
    private readonly member: ClusterModel,
    private readonly access: DrivenMember,
    private readonly hub: { readonly name: string; readonly source: TreeSource },
  ) {
    const objects = member.units.flatMap((unit) => unit.entries.map(({ object }) => object));
    for (const object of objects.filter(isFluxObject)) {
      const { namespace } = object.metadata;
      const secret = stringAt(object, 'spec', 'secretRef', 'name');
      if (secret) this.carriedSecrets.add(`${namespace}/${secret}`);
      for (const entry of listAt(object, 'spec', 'valuesFrom')) {
        const set = stringAt(entry, 'kind') === 'Secret' ? this.carriedSecrets : this.valueMaps;
        set.add(`${namespace}/${stringAt(entry, 'name')}`);
      }
    }
    const namespaces = new Map<string, string | undefined>();
    for (const { metadata } of objects.filter((object) => this.moves(object))) {
      if ((namespaces.get(metadata.name) ?? metadata.namespace) !== metadata.namespace)
        this.ambiguous.add(metadata.name);
      namespaces.set(metadata.name, metadata.namespace);
    }
  }

  /** Whether an object goes to the hub under a name of its own. */
  moves(object: KubernetesObject): boolean {
    return isFluxObject(object) || (apiOf(object) === '/ConfigMap' && this.valueMaps.has(secretId(object.metadata)));
  }

  /** Whether an object makes a Secret that has to be on the hub, where all members share it by its name. */
  makesCarriedSecret(object: KubernetesObject): boolean {
    return (
      ['/Secret', 'external-secrets.io/ExternalSecret'].includes(apiOf(object)) &&
      this.carriedSecrets.has(secretId(object.metadata))
    );
  }

  /** Kurator's name for a member's release, with its namespace where that alone tells two apart. */
  nameOnHub(name: string, namespace: string | undefined): string {
    return shorten(`${this.ambiguous.has(name) ? `${namespace}-` : ''}${name}-${this.member.name}`, 63);
  }

  onHub(object: KubernetesObject): KubernetesObject {
    const { name, namespace } = object.metadata;
    const metadata = {
      name: this.moves(object) ? this.nameOnHub(name, namespace) : name,
      namespace: this.access.namespace,
    };
    return deepMerge(object, {
      metadata,
      spec: apiOf(object) === HELM_RELEASE ? this.releaseSpec(object) : undefined,
    }) as KubernetesObject;
  }

  private releaseSpec(release: KubernetesObject): JsonObject {
    const { namespace } = release.metadata;
    const reference = (ref: unknown): JsonObject => ({
      ...(ref as JsonObject),
      name: this.nameOnHub(stringAt(ref, 'name') ?? '', stringAt(ref, 'namespace') ?? namespace),
      namespace: this.access.namespace,
    });
    const list = (field: string, change: (item: JsonObject) => JsonObject): JsonObject[] | undefined =>
      valueAt(release, 'spec', field) === undefined
        ? undefined
        : listAt(release, 'spec', field).filter(isJsonObject).map(change);
    const source = valueAt(release, 'spec', 'chart', 'spec', 'sourceRef');
    const chartRef = valueAt(release, 'spec', 'chartRef');
    return {
      kubeConfig: { secretRef: secretRefOf(this.access.kubeconfig) },
      ...helmNamesOf(release),
      chart: source && {
        spec: this.isTreeSource(source) ? { chart: this.localChartPath(release) } : { sourceRef: reference(source) },
      },
      chartRef: chartRef && reference(chartRef),
      dependsOn: list('dependsOn', reference),
      valuesFrom: list('valuesFrom', (entry) =>
        entry.kind === 'Secret' ? entry : { ...entry, name: this.nameOnHub(String(entry.name), namespace) },
      ),
    };
  }

  private isTreeSource(ref: unknown): boolean {
    return stringAt(ref, 'namespace') === FLUX_NAMESPACE && stringAt(ref, 'name') === this.hub.source.name;
  }

  private localChartPath(release: KubernetesObject): string | undefined {
    const charts = (cluster: string): string => `${pathInSource(this.hub.source, cluster, 'charts')}/`;
    const path = stringAt(release, 'spec', 'chart', 'spec', 'chart');
    return path?.replace(charts(this.member.name), () => `${charts(this.hub.name)}${this.member.name}.`);
  }
}

function isFluxObject(object: KubernetesObject): boolean {
  return ['helm.toolkit.fluxcd.io', 'source.toolkit.fluxcd.io'].includes(groupOf(object));
}
