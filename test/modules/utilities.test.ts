import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ingress, sso } from '../support/edge';
import { refusal } from '../support/output';

const withHeadlamp = (headlamp: any, auth?: any) =>
  synthCluster({ modules: { ingress: ingress(), auth, utilities: { headlamp } } });
const access = (cluster: any) => cluster.inventory.endpoints.find(({ name }) => name === 'dashboard');
const bindings = (cluster: any) =>
  cluster.all('ClusterRoleBinding').map(({ roleRef, subjects }) => `${roleRef.name}: ${subjects[0].name}`);

test('its service account has no role but the one that is named', () => {
  const plain = withHeadlamp({ type: 'token-auth' });
  expect([bindings(plain), plain.values('headlamp').clusterRoleBinding]).toEqual([[], { create: false }]);
  expect(access(plain)).toMatchObject({ url: 'https://dashboard.ops.example.com', access: 'own-login' });
  expect(bindings(withHeadlamp({ type: 'token-auth', clusterRole: 'edit' }))).toEqual(['edit: headlamp']);
});

test("another role is another binding, since a binding's role cannot change", () => {
  const names = ['view', 'edit'].map(
    (clusterRole) => withHeadlamp({ type: 'token-auth', clusterRole }).all('ClusterRoleBinding')[0]?.metadata.name,
  );
  expect(names).toEqual(['headlamp:view', 'headlamp:edit']);
});

test('a value that turns its login off lists it as open', () => {
  const values = { config: { unsafeUseServiceAccountToken: true } };
  expect(access(withHeadlamp({ type: 'token-auth', values })).access).toBe('open');
});

test("under sso the proxy passes the user's token on, and the group may read", () => {
  const cluster = withHeadlamp({ type: 'sso', oidcGroup: 'ops' }, sso());
  const { routes } = parse((cluster.find('ConfigMap', 'pomerium-policy') as any).data['policy.yml']);
  expect(routes.find(({ from }) => from.includes('dashboard')).set_request_headers).toEqual({
    'X-Forwarded-Id-Token': '${pomerium.id_token}',
  });
  expect(access(cluster).access).toBe('sso');
  expect(bindings(cluster).sort()).toEqual(['headlamp-node-reader: oidc:ops', 'view: oidc:ops']);
});

test('sso needs a group and single sign-on', () => {
  expect(refusal(() => withHeadlamp({ type: 'sso' }, sso()))).toContain('oidcGroup: is required');
  expect(refusal(() => withHeadlamp({ type: 'sso', oidcGroup: 'ops' }))).toContain('has no single sign-on');
});
