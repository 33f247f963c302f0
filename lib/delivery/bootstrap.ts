import { GitRepository } from '../../imports/source.toolkit.fluxcd.io';
import { FLUX_NAMESPACE, type KubernetesObject } from '../core/kubernetes';
import type { ClusterModel } from '../core/model';
import { toYaml, toYamlDocuments } from '../core/yaml-writer';
import type { DeliverySettings } from './delivery';
import { rootKustomization } from './flux-objects';

/** The cluster's own Namespace objects for some names, so that applying them early changes nothing later. */
export function namespacesNamed(cluster: ClusterModel, names: readonly (string | undefined)[]): KubernetesObject[] {
  return cluster.units
    .filter((unit) => unit.member === undefined)
    .flatMap((unit) => unit.entries.map(({ object }) => object))
    .filter((object) => object.kind === 'Namespace' && names.includes(object.metadata.name));
}

/** What the user applies once, by file name in `bootstrap/`. */
export function bootstrapFiles(cluster: ClusterModel, { source, url }: DeliverySettings): Map<string, string> {
  const files = new Map([['root.yaml', toYaml(rootKustomization(cluster.name, source))]]);
  const namespaces = namespacesNamed(
    cluster,
    cluster.inventory.secrets.filter((secret) => secret.member === undefined).map((secret) => secret.namespace),
  );
  if (namespaces.length > 0) files.set('namespaces.yaml', toYamlDocuments(namespaces));
  if (url !== undefined) {
    const metadata = { name: source.name, namespace: FLUX_NAMESPACE };
    files.set(
      'source.yaml',
      toYaml(GitRepository.manifest({ metadata, spec: { url, interval: '1m', ref: { branch: 'main' } } })),
    );
  }
  return files;
}
