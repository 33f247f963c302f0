import { toYaml, toYamlDocuments } from '../../base/yaml/writer';
import type { SecretRecord } from '../../kernel/inventory';
import type { ClusterModel } from '../../kernel/model';
import { networkFiles } from '../bootstrap-network';
import { earlyObjects } from '../namespaces';
import { guarded } from './guards';
import type { Installation } from './installation';
import { projectOf, rootApplication } from './root';
import { settingsFiles } from './settings';

/** What the user applies once, by path in `bootstrap/`. */
export function bootstrapFiles(cluster: ClusterModel, argo: Installation): Map<string, string> {
  // Never empty, so that the same commands fit every cluster.
  const first = {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: argo.isCentral ? 'default' : argo.namespace },
  };
  const files = new Map([
    ['namespaces.yaml', toYamlDocuments([first, ...earlyObjects(cluster).map(guarded)])],
    ['project.yaml', toYaml(projectOf(cluster.name, argo))],
    ['root.yaml', toYaml(rootApplication(cluster.name, argo))],
  ]);
  for (const [name, text] of settingsFiles(argo.namespace)) files.set(`argo-cd-settings/${name}`, text);
  for (const [name, text] of networkFiles(cluster, 'Argo CD', guarded)) files.set(`network/${name}`, text);
  return files;
}

/** The Secret with which a cluster's own Argo CD fetches the tree. */
export function bootstrapSecrets({ remote, namespace, isCentral, isGit }: Installation): SecretRecord[] {
  if (!remote.secretName || isCentral) return [];
  const login = remote.url.startsWith('ssh:') ? ['sshPrivateKey'] : ['password', 'username'];
  return [
    {
      namespace,
      name: remote.secretName,
      keys: [...login, 'url', ...(isGit ? [] : ['type'])].sort(),
      description: `The login with which Argo CD reads ${remote.url}. Label it argocd.argoproj.io/secret-type=repository`,
      from: 'user',
      bootstrap: true,
    },
  ];
}
