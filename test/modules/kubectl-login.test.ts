import { synthCluster } from '../../lib/testing';
import { ingress, requiredSecrets, sso } from '../support/edge';
import { refusal } from '../support/output';

const LOGIN = { enabled: true, clientID: 'kubectl' };
const withLogin = (auth: any = {}, common: any = { apiServerAddress: 'api.example.com' }) =>
  synthCluster({ common, modules: { ingress: ingress(), auth: sso({ oidcKubernetesAuth: LOGIN, ...auth }) } });
const clients = (cluster: any) => cluster.values('dex').config.staticClients;

test('Dex runs for it under any provider, and Pomerium only under sso', () => {
  const alone = withLogin({ provider: { type: 'basicAuth' } });
  expect(clients(alone)).toMatchObject([{ id: 'kubectl', redirectURIs: ['https://gangplank.example.com/callback'] }]);
  expect(alone.inventory.units.filter(({ name }) => name.includes('pomerium'))).toEqual([]);
  expect(requiredSecrets(alone).join()).toMatch(/gangplank-client.*gangplank-session/);
  expect(clients(withLogin()).map(({ id }) => id)).toEqual(['pomerium', 'kubectl']);
});

test('another host reaches Dex, the Ingress and the settings, and restarts the pod', () => {
  const moved = withLogin({ overrides: { ingresses: { gangplank: { host: 'kube.example.org' } } } });
  const checksum = (cluster: any) => cluster.find('Deployment', 'gangplank').spec.template.metadata.annotations;
  expect(clients(moved)[1].redirectURIs).toEqual(['https://kube.example.org/callback']);
  expect(moved.find('Ingress', 'gangplank').spec).toMatchObject({ rules: [{ host: 'kube.example.org' }] });
  expect(checksum(moved)).not.toEqual(checksum(withLogin()));
});

test.each([
  [{ oidcKubernetesAuth: { enabled: true } }, 'clientID: is required'],
  [{ oidcKubernetesAuth: { ...LOGIN, clientID: 'pomerium' } }, 'is the client of single sign-on'],
  [{ provider: { type: 'none' }, dex: undefined }, 'dex: is required when oidcKubernetesAuth is enabled'],
  [{ dex: { ...sso().dex, additionalStaticClients: [{ id: 'kubectl', name: 'k' }] } }, 'that this module makes'],
])('%j is refused', (auth, message) => {
  expect(refusal(() => withLogin(auth))).toContain(message);
});

test("it needs the API server's address", () => {
  expect(refusal(() => withLogin({}, {}))).toContain('set common.apiServerAddress');
});

test('a connector that signs anyone in warns', () => {
  const github = (config: object) => ({
    provider: { type: 'none' },
    dex: { connectors: [{ type: 'github', id: 'github', name: 'GitHub', config }] },
  });
  expect(withLogin(github({})).warnings).toMatchObject([{ field: 'modules.auth.oidcKubernetesAuth' }]);
  expect(withLogin(github({ orgs: [{ name: 'acme' }] })).warnings).toEqual([]);
});

test("a patch finds its image by KFD's name", () => {
  const cluster = synthCluster({
    common: { apiServerAddress: 'api.example.com' },
    modules: { auth: sso({ oidcKubernetesAuth: LOGIN }) },
    customPatches: { images: [{ name: 'registry.sighup.io/fury/gangplank', newTag: '9' }] },
  });
  expect(JSON.stringify(cluster.find('Deployment', 'gangplank'))).toContain('fury/gangplank:9');
});
