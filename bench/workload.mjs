// The clusters that every contender writes: all eight modules on, and three things that differ from cluster to cluster.

/** What sets cluster number `index` apart. `extraDays` makes a second version of the fleet, to compare with. */
export function variant(index, extraDays = 0) {
  return { name: `edge-${index}`, retention: `${7 + (index % 40) + extraDays}d`, pool: `pool-${index % 7}` };
}

export function variants(count, extraDays = 0, only = undefined) {
  const days = (index) => (only === undefined || only === variant(index).name ? extraDays : 0);
  return Array.from({ length: count }, (_, index) => variant(index, days(index)));
}

/** A cluster's props, which are also the `spec.distribution` of its furyctl.yaml. */
export function distribution({ name, retention, pool }) {
  return {
    common: { nodeSelector: { pool }, tolerations: [{ key: 'infra', operator: 'Exists', effect: 'NoSchedule' }] },
    modules: {
      networking: { type: 'calico' },
      ingress: {
        baseDomain: `${name}.example.com`,
        nginx: { type: 'none', tls: { provider: 'none' } },
        haproxy: { type: 'single', tls: { provider: 'certManager' } },
        certManager: { clusterIssuer: { name: 'letsencrypt', email: 'platform@example.com', type: 'http01' } },
      },
      auth: { provider: { type: 'basicAuth', basicAuth: { username: 'admin', password: 'only-for-the-benchmark' } } },
      monitoring: { type: 'prometheus', prometheus: { retentionTime: retention } },
      logging: { type: 'loki', loki: { backend: 'minio' } },
      tracing: { type: 'tempo' },
      policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Enforce', installDefaultPolicies: true } },
      dr: { type: 'on-premises', velero: {} },
    },
  };
}

export function furyctlFile(cluster) {
  return {
    apiVersion: 'kfd.sighup.io/v1alpha2',
    kind: 'KFDDistribution',
    metadata: { name: cluster.name },
    spec: { distributionVersion: 'v1.35.1', distribution: distribution(cluster) },
  };
}
