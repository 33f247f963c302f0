import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { ingress, requiredSecrets } from '../support/edge';
import { folderWith } from '../support/folders';
import { STORES } from '../support/platform';

const from = (store: string) => ({ externalSecret: { store, key: 'entry' } });
const withStores = (stores: object, modules = {}, more = {}): any =>
  synthCluster({ modules: { externalSecrets: { stores: stores as any }, ...modules }, ...more });
const grafanaFrom = (store: string) => ({ monitoring: { type: 'prometheus', grafana: { adminUser: from(store) } } });
const conditionsOf = (cluster: any, store: string) => cluster.find('ClusterSecretStore', store).spec.conditions;

test('a secret field waits for its store and the operator, and for no other store', () => {
  const cluster = withStores(STORES, grafanaFrom('vault'));
  expect(cluster.unit('secret-syncs').dependsOn.filter((name) => name.includes('store'))).toEqual([
    'secret-store-vault',
  ]);
  expect(cluster.unit('kube-prometheus-stack').dependsOn).toContain('secret-store-vault');
  expect(cluster.unit('secret-store-vault').dependsOn).toContain('external-secrets');
});

test("a store admits the namespaces that read it in the tree, the user's objects too, and those that it lists", () => {
  const own = `{apiVersion: external-secrets.io/v1, kind: ExternalSecret, metadata: {name: db, namespace: shop},
    spec: {secretStoreRef: {kind: ClusterSecretStore, name: vault}}}`;
  const cluster = withStores(
    { ...STORES, vault: { ...STORES.vault, namespaces: ['blog'], namespaceLabels: { team: 'a' } } },
    { ...grafanaFrom('vault'), ingress: ingress(), auth: { provider: { type: 'basicAuth', basicAuth: from('aws') } } },
    { customResources: [`${folderWith({ 'own.yaml': own })}/own.yaml`] },
  );
  expect(conditionsOf(cluster, 'vault')).toEqual([
    { namespaces: ['blog', 'monitoring', 'shop'] },
    { namespaceSelector: { matchLabels: { team: 'a' } } },
  ]);
  expect(conditionsOf(cluster, 'aws')).toEqual([{ namespaces: ['forecastle', 'monitoring'] }]);
  expect(conditionsOf(cluster, 'gcp')).toEqual([{ namespaces: [] }]);
});

test('only a store with no workload identity needs a Secret', () => {
  expect(requiredSecrets(withStores(STORES))).toEqual([
    'external-secrets/google: key.json',
    'external-secrets/secret-store-aws-keys: accessKeyId secretAccessKey',
    'external-secrets/secret-store-azure-keys: clientId clientSecret',
  ]);
});

test('a misspelt store is a warning', () => {
  expect(formatDiagnostics(withStores(STORES, grafanaFrom('valut')).warnings)).toMatch(/no store "valut"[\s\S]*vault/);
});

test("a cluster's own operator gets the stores alone", () => {
  const externalSecrets = { stores: { vault: STORES.vault }, operator: { enabled: false } };
  const cluster = synthCluster({ apis: ['external-secrets.io'], modules: { externalSecrets } });
  expect([cluster.inventory.units.map(({ name }) => name), cluster.warnings]).toEqual([
    ['namespaces', 'secret-store-vault'],
    [],
  ]);
});

test.each([
  [{ Vault: STORES.vault }, 'must have a name of at most 50'],
  [{ a: { ...STORES.azure, credentials: { workloadIdentity: {} } } }, 'needs the annotation'],
  [{ a: { ...STORES.aws, credentials: from('vault') } }, 'stores.a.credentials'],
])('a mistake is refused: %j', (stores, message) => {
  expect(() => withStores(stores)).toThrow(message);
});
