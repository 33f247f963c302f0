import { toYaml, toYamlDocuments } from '../base/yaml/writer';
import { namespacesNamed } from '../engines/namespaces';
import type { ClusterModel, FileSet } from '../kernel/model';
import { secretFileStem } from '../kernel/secrets/folder';

/** A cluster's folder of literal Secrets. `kubectl apply -f` takes files by name, so the Namespaces sort first. */
export function secretFiles(cluster: ClusterModel): FileSet {
  const files = new Map<string, string>();
  const namespaces = namespacesNamed(
    cluster,
    cluster.literalSecrets.map(({ metadata }) => metadata.namespace),
  );
  if (namespaces.length > 0) files.set('namespaces.yaml', toYamlDocuments(namespaces));
  for (const secret of cluster.literalSecrets) {
    files.set(`${secretFileStem(secret.metadata)}.yaml`, toYaml(secret));
  }
  return files;
}
