import { compareSync } from 'bcryptjs';
import { Testing } from 'cdk8s';
import { parse } from 'yaml';
import { AuthModule, IngressModule } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { ingress, LOGIN, literal, pem, publicText, requiredSecrets, sso } from '../support/edge';
import { refusal } from '../support/output';

const NGINX = { haproxy: undefined, nginx: { type: 'single' } } as const;
const networking = { type: 'calico' } as const;
const synth = (auth, fields = {}) => synthCluster({ modules: { networking, ingress: ingress(fields), auth } });
const routes = (cluster) => parse(cluster.find('ConfigMap', 'pomerium-policy').data['policy.yml']).routes;
const dexConfig = (cluster): any => cluster.values('dex').config;
const usersSecretOf = (objects) =>
  objects.find(({ kind }) => kind === 'Deployment').spec.template.spec.volumes[0].secret.secretName;
const connector = (config, id = 'corp') => ({ type: 'oidc', id, name: 'Corp', config });

describe('basic auth', () => {
  const basic = (basicAuth) => ({ provider: { type: 'basicAuth', basicAuth } });

  test('nginx gets an htpasswd file in the namespace of each UI, the same on every run', () => {
    const [first, second] = [0, 1].map(() => synth(basic(LOGIN), NGINX));
    expect(requiredSecrets(first)).toEqual(['calico-system/basic-auth: auth', 'forecastle/basic-auth: auth']);
    const [user, hash] = literal(first, 'forecastle', 'basic-auth').auth.split(':');
    expect([user, compareSync(LOGIN.password, hash), compareSync('other', hash)]).toEqual(['admin', true, false]);
    expect(second.model.literalSecrets).toEqual(first.model.literalSecrets);
  });

  test("HAProxy gets the hash under the user's name, which the tree does not depend on", () => {
    const cluster = synth(basic(LOGIN));
    expect(compareSync(LOGIN.password, literal(cluster, 'forecastle', 'basic-auth-users').admin)).toBe(true);
    expect(cluster.files).toEqual(synth(basic({ username: 'other', password: 'other' })).files);
  });

  test('a name that cannot be the key of a Secret warns on HAProxy', () => {
    const { warnings } = synth(basic({ ...LOGIN, username: 'ops@example.com' }));
    expect(warnings[0]).toMatchObject({
      field: 'modules.auth.provider.basicAuth',
      message: expect.stringContaining('username'),
    });
  });

  test('with no credential the Secret is listed as required, and none is invented', () => {
    const cluster = synth(basic(undefined), NGINX);
    expect(requiredSecrets(cluster)).toContain('forecastle/basic-auth: auth');
    expect(cluster.model.literalSecrets).toEqual([]);
  });

  test("a reference is mounted by the login proxy, and an external one is hashed in HAProxy's form", () => {
    expect(usersSecretOf(synth(basic({ name: 'users' })).objects)).toBe('users');
    const external = synth(basic({ externalSecret: { store: 'vault', key: 'ui' } }));
    expect(external.find('ExternalSecret', 'basic-auth-users', 'forecastle').spec).toMatchObject({
      target: {
        template: { templateFrom: [{ target: 'Data', literal: expect.stringContaining('sha256sum') }] },
      },
    });
  });

  test("one UI's disableAuth opens that UI alone", () => {
    const cluster = synth(basic(LOGIN), { overrides: { ingresses: { forecastle: { disableAuth: true } } } });
    expect(cluster.inventory.endpoints.map(({ name, access }) => `${name} ${access}`)).toEqual([
      'directory open',
      'whisker basicAuth',
    ]);
    expect(requiredSecrets(cluster)).toEqual(['calico-system/basic-auth-users:']);
  });
});

test('blocks of a type that is not selected are ignored', () => {
  const leftOver = synth(
    sso({ provider: { type: 'none', basicAuth: LOGIN }, dex: { connectors: [] }, baseDomain: '' }),
  );
  expect(leftOver.files).toEqual(synth({ provider: { type: 'none' } }).files);
});

describe('in a stock chart', () => {
  const addAuth = (chart) =>
    new AuthModule(chart, 'auth', { provider: { type: 'basicAuth', basicAuth: { name: 'users' } } });
  const addUi = (chart, services?) =>
    new IngressModule(chart, 'ingress', { ...ingress(), services, units: ['directory-ingress'] });

  test.each([
    ['before', [addAuth, addUi]],
    ['after', [addUi, addAuth]],
  ])('a module made %s a UI protects it', (_, steps) => {
    const chart = Testing.chart();
    for (const add of steps) add(chart);
    expect(usersSecretOf(Testing.synth(chart))).toBe('users');
  });

  test('a UI that is given the service is protected', () => {
    const chart = Testing.chart();
    addAuth(chart);
    addUi(chart, { auth: { type: 'basicAuth', credentials: { name: 'users' } } });
    expect(usersSecretOf(Testing.synth(chart))).toBe('users');
  });

  test('SSO works alone', () => {
    const chart = Testing.chart();
    const services = { ingress: { baseDomain: 'example.com', ingressClass: 'traefik' } };
    new AuthModule(chart, 'auth', { ...sso(), services });
    const { data } = Testing.synth(chart).find(({ metadata }) => metadata.name === 'pomerium-policy');
    expect(parse(data['policy.yml'])).toEqual({ routes: [] });
  });
});

describe('SSO', () => {
  test('a host override reaches every user of the host', () => {
    const ingresses = { dex: { host: 'id.example.org', ingressClass: 'own' }, pomerium: { host: 'gate.example.org' } };
    const cluster = synth(sso({ overrides: { ingresses } }));
    expect(dexConfig(cluster)).toMatchObject({
      issuer: 'https://id.example.org',
      staticClients: [{ id: 'pomerium', redirectURIs: ['https://gate.example.org/oauth2/callback'] }],
    });
    expect(cluster.find('ConfigMap', 'pomerium').data).toMatchObject({
      AUTHENTICATE_SERVICE_URL: 'https://gate.example.org',
      IDP_PROVIDER_URL: 'https://id.example.org',
    });
    expect(cluster.find('Ingress', 'dex').spec).toMatchObject({
      ingressClassName: 'own',
      tls: [{ hosts: ['id.example.org'], secretName: 'dex-tls' }],
    });
  });

  test('turning it on moves each Ingress to another unit, so that the old one is pruned whatever the new one meets', () => {
    const units = (auth) =>
      synth(auth)
        .inventory.units.map(({ name }) => name)
        .filter((name) => name.startsWith('directory'));
    expect([units(undefined), units(sso())]).toEqual([['directory-ingress'], ['directory-sso-ingress']]);
  });

  test.each(['ingressForecastle', 'ingressNgnixForecastle'])('%s replaces the policy of its route alone', (key) => {
    const policy = [{ allow: { and: [{ 'claim/groups': 'ops' }] } }];
    expect(routes(synth(sso({ pomerium: { defaultRoutesPolicy: { [key]: policy, whisker: [] } } })))).toEqual([
      { from: 'https://directory.ops.example.com', to: 'http://forecastle.forecastle.svc.cluster.local:80', policy },
      {
        from: 'https://whisker.ops.example.com',
        to: 'http://whisker.calico-system.svc.cluster.local:8081',
        policy: [{ allow: { and: [{ authenticated_user: true }] } }],
      },
    ]);
  });

  test("the user's routes come last, from routes or else from policy", () => {
    const route = { from: 'https://app.example.com', to: 'http://app.web' };
    const policy = '- from: https://old.example.com\n  to: http://old.web\n';
    expect(routes(synth(sso({ pomerium: { routes: [], policy } }))).at(-1).from).toBe('https://old.example.com');
    const both = synth(sso({ pomerium: { routes: [route], policy } }));
    expect(routes(both).slice(2)).toEqual([route]);
    expect(both.warnings).toMatchObject([{ field: 'modules.auth.pomerium.policy' }]);
  });

  test('with no controller there is no Ingress and no route, and a warning', () => {
    const cluster = synth(sso(), { haproxy: undefined });
    expect([...cluster.all('Ingress'), ...routes(cluster)]).toEqual([]);
    expect(cluster.warnings).toMatchObject([{ message: expect.stringContaining('no ingress controller') }]);
  });

  test("Dex's text stays text", () => {
    const config = { filter: '(cn={{x}})', bindDN: 'CN=svc$1', host: '$LDAP_HOST:636', clientSecret: '${OWN_SECRET}' };
    expect(dexConfig(synth(sso({ dex: { connectors: [connector(config)] } }))).connectors[0].config).toEqual({
      ...config,
      filter: '(cn={{`{{`}}x}})',
      bindDN: 'CN=svc${DOLLAR_SIGN}1',
    });
  });
});

describe('the secrets of SSO', () => {
  const everySecret = (mark: string) =>
    sso({
      dex: {
        connectors: ['clientSecret', 'bindPW', 'keystonePassword', 'password'].map((key) =>
          connector({ [key]: mark }, key),
        ),
        additionalStaticClients: [{ id: 'CLI tool', name: 'CLI', secret: mark }],
      },
      pomerium: {
        secrets: { COOKIE_SECRET: mark, IDP_CLIENT_SECRET: mark, SHARED_SECRET: mark, SIGNING_KEY: mark },
        routes: [
          { from: 'https://a.example.com', to: 'http://a', idp_client_secret: mark },
          { from: 'https://b.example.com', to: 'http://b', kubernetes_service_account_token: mark },
          { from: 'https://c.example.com', to: 'http://c', tls_client_key: mark },
          { from: 'https://d.example.com', to: 'http://d', set_request_headers: { 'X-Api-Key': `key ${mark}` } },
        ],
      },
    });

  test('no value reaches the tree or a message, and the tree depends on none', () => {
    const cluster = synth(everySecret('canary$x'));
    expect(publicText(cluster)).not.toContain('canary');
    for (const other of ['another', '']) expect(synth(everySecret(other)).files).toEqual(cluster.files);
    expect(literal(cluster, 'kube-system', 'dex-client-cli-tool')).toEqual({ secret: 'canary$x' });
    expect(literal(cluster, 'kube-system', 'pomerium-env')).toEqual({ IDP_CLIENT_SECRET: 'canary$x' });
  });

  test('a malformed key warns', () => {
    expect(synth(everySecret('canary')).warnings.map(({ message }) => message.split(' ')[1])).toEqual([
      'COOKIE_SECRET',
      'SHARED_SECRET',
      'SIGNING_KEY',
    ]);
  });

  test("a route with a secret takes its host's other routes along, in order", () => {
    const own = [
      { from: 'https://a.example.com', prefix: '/api', to: 'http://api' },
      {
        from: 'https://b.example.com',
        to: 'http://b',
        set_request_headers: { Authorization: 'Bearer ${pomerium.id_token}' },
      },
      { from: 'https://a.example.com', to: 'http://a', set_request_headers: { Authorization: 'Basic x' } },
    ];
    const cluster = synth(sso({ pomerium: { routes: own } }));
    expect(routes(cluster).slice(2)).toEqual([own[1]]);
    expect(parse(atob(literal(cluster, 'pomerium', 'pomerium-routes').POLICY))).toEqual([own[0], own[2]]);
  });

  test('missing ones are listed with their generators, and both ends of the client secret are tied', () => {
    const [dex, pomerium] = synth(sso()).inventory.secrets.filter(({ name }) => name === 'pomerium-env');
    expect(pomerium.generate).toEqual({
      COOKIE_SECRET: 'base64-32-bytes',
      IDP_CLIENT_SECRET: 'alphanumeric',
      SHARED_SECRET: 'base64-32-bytes',
      SIGNING_KEY: 'ec-p256-base64',
    });
    expect([dex.keys, dex.shared, pomerium.shared]).toEqual([
      ['IDP_CLIENT_SECRET'],
      'test/pomerium-env',
      'test/pomerium-env',
    ]);
  });

  test('a reference gives Dex the client secret alone, under the same name', () => {
    const keys = { IDP_CLIENT_SECRET: 'client', COOKIE_SECRET: 'cookie' };
    expect(requiredSecrets(synth(sso({ pomerium: { secrets: { name: 'sso', keys } } })))).toEqual([
      'kube-system/ldap: bindPW',
      'kube-system/sso: client',
      'pomerium/sso: SHARED_SECRET SIGNING_KEY client cookie',
    ]);
    const external = synth(sso({ pomerium: { secrets: { externalSecret: { store: 'vault', key: 'sso' } } } }));
    expect(external.find('ExternalSecret', 'pomerium-env', 'kube-system').spec).toMatchObject({
      data: [{ remoteRef: { key: 'sso', property: 'IDP_CLIENT_SECRET' } }],
    });
  });

  test('a public client needs none', () => {
    const client = { id: 'cli', name: 'CLI', public: true };
    const cluster = synth(sso({ dex: { connectors: [connector({})], additionalStaticClients: [client] } }));
    expect(dexConfig(cluster).staticClients[1]).toEqual(client);
  });
});

const withClient = (client) => ({
  dex: { connectors: [connector({})], additionalStaticClients: [{ name: 'App', ...client }] },
});
const route = { from: 'https://a.example.com', to: 'http://a' };

test.each([
  [{ baseDomain: undefined }, 'auth.baseDomain: is required'],
  [{ baseDomain: 'Example.com/' }, 'auth.baseDomain: must be a lower-case host name'],
  [{ dex: undefined }, 'auth.dex: is required'],
  [{ dex: { connectors: [] } }, 'connectors: is empty'],
  [{ dex: { connectors: [{ type: 'ldap', id: 'ldap' }] } }, 'connectors[0].name: is required'],
  [{ dex: { connectors: [connector({}, 'a_b'), connector({}, 'A-b')] } }, '"A-b" cannot be told from "a_b"'],
  [{ dex: { connectors: [connector({ bindPW: 9171 })] } }, 'bindPW: must be'],
  [{ dex: { connectors: [connector({})], expiry: { idTokens: '1d' } } }, 'idTokens: must be a duration'],
  [withClient({}), 'exactly one of id and idEnv'],
  [withClient({ id: 'pomerium' }), 'is the client that this module makes'],
  [withClient({ id: 'app', secret: 'canary', secretEnv: 'X' }), 'has both secret and secretEnv'],
  [{ pomerium: { policy: '- from: [canary' } }, 'policy: must be YAML text that holds a list of routes'],
  [{ pomerium: { routes: [{ from: route.from }] } }, 'must have one of to, redirect and response'],
  [{ pomerium: { routes: [{ ...route, allowed_groups: ['ops'] }] } }, 'allowed_groups: was removed from Pomerium'],
  [
    { pomerium: { defaultRoutesPolicy: { ingressForecastle: [{}], ingressNgnixForecastle: [{}] } } },
    'is the older name',
  ],
  [{ oidcTrustedCA: 'ca.pem' }, 'oidcTrustedCA: must be a certificate as PEM text'],
  [{ oidcTrustedCA: pem('CERTIFICATE', 'a') + pem('PRIVATE KEY', 'b') }, 'holds a private key'],
])('refuses %j', (fields, message) => {
  const text = refusal(() => synth(sso(fields)));
  expect(text).toContain(message);
  expect(text).not.toMatch(/canary|9171/);
});
