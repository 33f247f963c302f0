import { synthCluster } from '../../lib/testing';
import { STORES } from '../support/platform';
import { chartsOf, conforms, needs, render } from './support';
import { scrapedBy } from './support/scrapes';

const modules: any = {
  externalSecrets: { stores: STORES },
  dns: { zones: { public: { type: 'cloudflare', credentials: { externalSecret: { store: 'vault', key: 'dns' } } } } },
};
conforms('every kind of store, and a field that names one', { modules });

const cluster = synthCluster({ services: { metrics: {} }, modules });
const withoutPodIdentity = synthCluster({ modules: { externalSecrets: { stores: { aws: STORES.aws } } } });

needs({ charts: chartsOf(cluster) }).describe('the real chart', () => {
  test("namespaces' editors can make no store once the operator has an identity of its own", async () => {
    const editors = async (one) =>
      (await render(one))
        .all('ClusterRole')
        .filter(({ rules }) => rules.some(({ verbs }) => verbs.includes('create')))
        .flatMap(({ metadata }) => Object.keys(metadata.labels).filter((key) => key.includes('aggregate-to')));
    expect([(await editors(withoutPodIdentity)).length, await editors(cluster)]).toEqual([2, []]);
  });

  test('each service account that a store names exists, and the operator may ask for its token', async () => {
    const rendered = await render(cluster);
    const named = JSON.stringify(rendered.all('ClusterSecretStore')).matchAll(/"serviceAccountRef":\{"name":"(.+?)"/g);
    const accounts = [...named].map(([, name]) => rendered.find('ServiceAccount', name).metadata.name);
    expect(accounts.sort()).toEqual(['aws', 'azure', 'gcp', 'vault'].map((name) => `secret-store-${name}`));
    expect(rendered.find('ClusterRole', 'external-secrets-controller').rules).toContainEqual(
      expect.objectContaining({ resources: ['serviceaccounts/token'], verbs: ['create'] }),
    );
  });

  test('the monitor finds its pods and port', async () => {
    expect(scrapedBy(await render(cluster), 'external-secrets')).toEqual(['external-secrets:8080']);
  });
});
