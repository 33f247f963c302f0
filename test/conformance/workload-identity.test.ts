import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ingress } from '../support/edge';
import { chartsOf, expectVerified, needs, render } from './support';

const CLOUDS = {
  aws: ['s3.eu-west-1.amazonaws.com', 'eks.amazonaws.com/role-arn', 's3', { route53: { region: 'eu-west-1' } }],
  gcp: ['storage.googleapis.com', 'iam.gke.io/gcp-service-account', 'gcs', { cloudDNS: { project: 'acme' } }],
  azure: [
    'acme.blob.core.windows.net',
    'azure.workload.identity/client-id',
    'azure',
    { azureDNS: { resourceGroupName: 'dns', subscriptionID: 'id' } },
  ],
} as const;

describe.each(Object.entries(CLOUDS))('workload identity on %s', (cloud, [endpoint, annotation, backend, dns01]) => {
  const credentials = (name: string) => ({ workloadIdentity: { annotations: { [annotation]: `as-${name}` } } });
  const bucket = (name: string) =>
    ({
      backend: 'externalEndpoint',
      externalEndpoint: { endpoint, bucketName: `the-${name}`, credentials: credentials(name) },
    }) as const;
  const clusterIssuer = {
    name: 'acme',
    email: 'a@example.com',
    solvers: [{ dns01 }],
    credentials: credentials('cert-manager'),
  };
  const modules = synthCluster({
    common: { networkPoliciesEnabled: true },
    modules: {
      ingress: ingress({ haproxy: { type: 'none' }, certManager: { clusterIssuer } }),
      monitoring: { type: 'mimir', mimir: bucket('mimir') },
      logging: { type: 'loki', loki: { ...bucket('loki'), storeErrors: cloud === 'aws' } },
      tracing: { type: 'tempo', tempo: bucket('tempo') },
      dr: { type: 'on-premises', velero: bucket('velero') },
    },
  });
  const location = {
    bucket: 'backups',
    provider: cloud as 'aws',
    config: cloud === 'azure' ? { storageAccount: 'acme' } : undefined,
  };
  const plugins = synthCluster({
    plugins: {
      backup: { chart: { version: '12.1.0' }, storage: { location, credentials: credentials('velero') } },
      metric: { thanos: { objectStoreConfig: { secretName: 'store', credentials: credentials('thanos') } } },
    },
  });

  function expectIdentity(rendered: any, kind: string, workload: string, name: string): void {
    const object = rendered.find(kind, workload);
    const { metadata, spec } = object.spec.template ?? { metadata: object.spec.podMetadata, spec: object.spec };
    expect(rendered.find('ServiceAccount', spec.serviceAccountName).metadata.annotations[annotation]).toBe(
      `as-${name}`,
    );
    expect(metadata?.labels['azure.workload.identity/use']).toBe(cloud === 'azure' ? 'true' : undefined);
    expect(JSON.stringify(spec)).not.toMatch(/AWS_ACCESS_KEY_ID|cloud-credentials/);
  }

  test('needs no key', () => {
    const names = [modules, plugins].flatMap(({ inventory }) => inventory.secrets.map(({ name }) => name));
    expect(names.filter((name) => /s3|cloud/.test(name))).toEqual([]);
  });

  needs({ charts: chartsOf(modules) }).test(
    "reaches the modules' pods, which use the cloud's own protocol",
    async () => {
      await expectVerified(modules);
      const rendered = await render(modules);
      for (const name of ['loki', 'mimir', 'tempo']) {
        expectIdentity(rendered, 'StatefulSet', `${name}-distributed-ingester`, name);
        expectIdentity(rendered, 'Deployment', `${name}-distributed-querier`, name);
      }
      expectIdentity(rendered, 'Deployment', 'velero', 'velero');
      expectIdentity(rendered, 'DaemonSet', 'node-agent', 'velero');
      expectIdentity(rendered, 'Deployment', 'cert-manager', 'cert-manager');
      const config = (name: string, key: string) => parse(rendered.find('ConfigMap', name).data[key]);
      const mimir = config('mimir-distributed-config', 'mimir.yaml').blocks_storage;
      const tempo = config('tempo-distributed-config', 'tempo.yaml').storage.trace;
      expect([mimir.backend, tempo.backend]).toEqual([backend, backend]);
      expect(Object.values(mimir[backend])).toContain('the-mimir');
      expect(Object.values(tempo[backend])).toContain('the-tempo');
      expect(Object.values(config('loki', 'config.yaml').common.storage[backend])).toContain('the-loki');
      expect(rendered.find('BackupStorageLocation', 'default').spec.provider).toBe(cloud);
      const fluentd = modules.all('Logging')[0].spec.fluentd;
      expect(fluentd.serviceAccount?.metadata.annotations[annotation]).toBe(cloud === 'aws' ? 'as-loki' : undefined);
    },
  );

  needs({ charts: chartsOf(plugins) }).test("reaches the plugins' pods", async () => {
    const rendered = await render(plugins);
    expectIdentity(rendered, 'Deployment', 'velero', 'velero');
    expectIdentity(rendered, 'StatefulSet', 'thanos-store-gateway', 'thanos');
    expectIdentity(rendered, 'Prometheus', 'prometheus-prometheus', 'thanos');
  });
});
