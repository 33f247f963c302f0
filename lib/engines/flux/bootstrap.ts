import { posix } from 'node:path';
import { GitRepository, OciRepository } from '../../../imports/source.toolkit.fluxcd.io';
import { toYaml, toYamlDocuments } from '../../base/yaml/writer';
import type { SecretRecord } from '../../kernel/inventory';
import { FLUX_NAMESPACE, type KubernetesObject, objectOf } from '../../kernel/kubernetes';
import type { ClusterModel } from '../../kernel/model';
import type { TreeSource } from '../../kernel/tree-app';
import { networkFiles } from '../bootstrap-network';
import type { DeliverySettings, RemoteSource } from '../delivery';
import { earlyObjects } from '../namespaces';
import { needsKeySecret, rootKustomization, SOPS_KEY_SECRET } from './flux-objects';
import { literalPattern, settingsFiles } from './flux-settings';

/** What the user applies once, by path in `bootstrap/`. */
export function bootstrapFiles(cluster: ClusterModel, { source, remote }: DeliverySettings): Map<string, string> {
  const files = new Map([['root.yaml', toYaml(rootKustomization(cluster.name, source))]]);
  // Never empty, so that the same commands fit every cluster.
  const flux = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: FLUX_NAMESPACE } };
  files.set('namespaces.yaml', toYamlDocuments([flux, ...earlyObjects(cluster)]));
  if (remote) files.set('source.yaml', toYaml(sourceObject(cluster.name, source, remote)));
  for (const [name, text] of settingsFiles(cluster, remote ? undefined : source))
    files.set(`flux-settings/${name}`, text);
  for (const [name, text] of networkFiles(cluster, 'Flux')) files.set(`network/${name}`, text);
  return files;
}

/** The Secrets with which Flux fetches the tree and opens its sealed files. */
export function bootstrapSecrets(cluster: ClusterModel, { source, remote }: DeliverySettings): SecretRecord[] {
  const common = { from: 'user', bootstrap: true } as const;
  // A Kustomization reads the key from its own namespace, which for a driven member is not Flux's.
  const decrypting = cluster.units.filter(needsKeySecret);
  const keys = [...new Set(decrypting.map(({ info }) => info.fluxNamespace ?? FLUX_NAMESPACE))].map((namespace) => ({
    namespace,
    name: SOPS_KEY_SECRET,
    keys: ['age.agekey'],
    description: "The cluster's private age key, with which Flux opens the sealed Secrets",
    ...common,
  }));
  if (!remote?.secretName) return keys;
  const login =
    source.kind === 'OCIRepository'
      ? { type: 'kubernetes.io/dockerconfigjson', keys: ['.dockerconfigjson'] }
      : { keys: remote.url.startsWith('ssh:') ? ['identity', 'known_hosts'] : ['password', 'username'] };
  const description = `The login with which Flux reads ${remote.url}`;
  return [...keys, { namespace: FLUX_NAMESPACE, name: remote.secretName, ...login, description, ...common }];
}

/** It holds the cluster's folder alone, since Flux unpacks the whole source for each unit. */
function sourceObject(cluster: string, source: TreeSource, { url, ref, secretName }: RemoteSource): KubernetesObject {
  const folder = posix.join(source.path, cluster, '/');
  const secretRef = secretName === undefined ? undefined : { name: secretName };
  const metadata = { name: source.name, namespace: FLUX_NAMESPACE };
  const spec = {
    url,
    interval: '1m',
    ref,
    secretRef,
    ignore: `/*
!/${literalPattern(folder)}
`,
  };
  if (source.kind === 'OCIRepository') return objectOf(OciRepository, { metadata, spec });
  // Flux matches it as a prefix, so without the slash edge-1 would bring edge-10 along.
  return objectOf(GitRepository, { metadata, spec: { ...spec, sparseCheckout: [folder] } });
}
