import type { Reporter, SecretRecord } from '../../addon';
import { RANCHER_WORKSPACE } from '../../rancher/names';
import type { RancherFleetConfig } from './props';

/** The Secrets that the Clusters and GitRepos name. */
export function namedSecrets({ clusters = [], gitRepos = [] }: RancherFleetConfig, report: Reporter): SecretRecord[] {
  const kubeconfigs = clusters.flatMap((cluster, index): SecretRecord[] => {
    const name = cluster.kubeConfigSecret;
    const namespace = cluster.kubeConfigSecretNamespace ?? cluster.namespace ?? RANCHER_WORKSPACE;
    const { field } = report.at('clusters', index, 'kubeConfigSecret').locate();
    const description = `The kubeconfig with which Rancher Fleet installs its agent on ${cluster.name}`;
    return name ? [{ namespace, name, keys: ['value'], description, field, from: 'user' }] : [];
  });
  const logins = gitRepos.flatMap(({ namespace = RANCHER_WORKSPACE, ...repo }, index) =>
    (['clientSecretName', 'helmSecretName'] as const).flatMap((key): SecretRecord[] => {
      const name = repo[key];
      const { field } = report.at('gitRepos', index, key).locate();
      const what = key === 'helmSecretName' ? `the charts of ${repo.repo}` : repo.repo;
      const description = `The login with which Rancher Fleet reads ${what}`;
      // Fleet takes several forms of login, which share no key.
      return name ? [{ namespace, name, keys: [], description, field, from: 'user' }] : [];
    }),
  );
  return [...kubeconfigs, ...logins];
}
