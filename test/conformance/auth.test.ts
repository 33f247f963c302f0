import { execFileSync, spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ingress, literal, sso } from '../support/edge';
import { chartsOf, conforms, needs, render, tempFolder } from './support';
import { scrapedWorkloads } from './support/scrapes';

const USER = 'svc$1';
const PASSWORD = `a/b@c: #1 $HOME "{{x}}'`;
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const SECRETS = {
  COOKIE_SECRET: Buffer.alloc(32, 1).toString('base64'),
  IDP_CLIENT_SECRET: `proxy ${PASSWORD}`,
  SHARED_SECRET: Buffer.alloc(32, 2).toString('base64'),
  SIGNING_KEY: btoa(String(privateKey.export({ type: 'sec1', format: 'pem' }))),
};
const LDAP = { host: '127.0.0.1:389', bindPW: PASSWORD, userSearch: { baseDN: 'dc=example', username: 'uid' } };

function modules(pomerium = {}) {
  const auth = sso({
    oidcTrustedCA: rootCertificates[0],
    dex: {
      connectors: [
        { type: 'mockPassword', id: 'mock', name: 'Mock', config: { username: USER, password: PASSWORD } },
        { type: 'ldap', id: 'ldap', name: 'LDAP', config: LDAP },
      ],
      additionalStaticClients: [{ id: 'cli', name: 'CLI', secret: `cli ${PASSWORD}` }],
      expiry: { idTokens: '2h' },
      values: { config: { oauth2: { passwordConnector: 'mock' } } },
    },
    pomerium: {
      secrets: SECRETS,
      defaultRoutesPolicy: { ingressForecastle: [{ allow: { and: [{ 'claim/groups': 'ops' }] } }] },
      routes: [
        { from: 'https://a.example.com', to: 'http://a.web', allow_any_authenticated_user: true },
        { from: 'https://b.example.com', to: 'http://b.web', set_request_headers: { Authorization: 'Basic x' } },
      ],
      ...pomerium,
    },
  });
  return { ingress: ingress(), auth };
}

conforms('SSO', { modules: modules() });

const cluster = synthCluster({ services: { metrics: {} }, modules: modules() });

/** A container's variables as the kubelet would give them. */
function environmentOf(source, { metadata, spec }) {
  const { env, envFrom = [] } = spec.template.spec.containers[0];
  const fromSecret = ({ name, key }) => literal(source, metadata.namespace, name)[key];
  return Object.assign(
    {},
    ...envFrom.map(({ configMapRef }) => source.find('ConfigMap', configMapRef.name).data),
    ...env.map(({ name, value, valueFrom }) => ({ [name]: value ?? fromSecret(valueFrom.secretKeyRef) })),
  );
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await once(server.close(), 'close');
  return port;
}

needs({ charts: chartsOf(cluster) }).describe('the real chart', () => {
  test('mounts the authority where KFD does, and has Dex trust it', async () => {
    const deployment = (await render(cluster)).find('Deployment', 'dex');
    const { containers, volumes } = deployment.spec.template.spec;
    const mount = containers[0].volumeMounts.find(({ mountPath }) => mountPath === '/etc/dex/tls');
    const { configMap } = volumes.find(({ name }) => name === mount.name);
    expect(cluster.find('ConfigMap', configMap.name, 'kube-system').data).toEqual({ 'ca.crt': rootCertificates[0] });
    expect(environmentOf(cluster, deployment).SSL_CERT_DIR.split(':')).toContain(mount.mountPath);
  });

  test('has Grafana trust it too, for the keys of the proxy', async () => {
    const rendered = await render(synthCluster({ modules: { ...modules(), monitoring: { type: 'prometheus' } } }));
    const { containers, volumes } = rendered.find('Deployment', 'grafana').spec.template.spec;
    const { env, volumeMounts } = containers.find(({ name }) => name === 'grafana');
    const folders = env.find(({ name }) => name === 'SSL_CERT_DIR').value.split(':');
    const mount = volumeMounts.find(({ mountPath }) => folders.includes(mountPath));
    const { configMap } = volumes.find(({ name }) => name === mount.name);
    expect(rendered.find('ConfigMap', configMap.name, 'monitoring').data).toEqual({ 'ca.crt': rootCertificates[0] });
  });

  test('each monitor finds its pods and port', async () => {
    expect(scrapedWorkloads(await render(cluster))).toMatchObject({ dex: ['dex'], pomerium: ['pomerium'] });
  });
});

needs({ charts: chartsOf(cluster), programs: ['dex'] }).test(
  'the real Dex signs a user in, with each secret exactly as given',
  async () => {
    const rendered = await render(cluster);
    const config = parse(atob(rendered.find('Secret', 'dex').data['config.yaml']));
    const address = `127.0.0.1:${await freePort()}`;
    // There is no API server here to keep its state in.
    const folder = tempFolder([['config.yaml', JSON.stringify({ ...config, storage: { type: 'memory' } })]]);
    const env = { PATH: process.env.PATH, ...environmentOf(cluster, rendered.find('Deployment', 'dex')) };
    const dex = spawn('dex', ['serve', '--web-http-addr', address, join(folder, 'config.yaml')], { env });
    const token = (client: string, secret: string, password = PASSWORD) =>
      fetch(`http://${address}/token`, {
        method: 'POST',
        body: new URLSearchParams({
          grant_type: 'password',
          scope: 'openid',
          client_id: client,
          client_secret: secret,
          username: USER,
          password,
        }),
      });
    try {
      await new Promise<void>((resolve, reject) => {
        let log = '';
        dex.stderr.on('data', (chunk) => {
          log += chunk;
          if (log.includes('listening on')) setTimeout(resolve, 500);
        });
        dex.on('exit', () => reject(new Error(log)));
      });
      const { id_token: idToken } = await (await token('pomerium', SECRETS.IDP_CLIENT_SECRET)).json();
      const claims = JSON.parse(Buffer.from(idToken.split('.')[1], 'base64url').toString());
      expect([claims.iss, claims.exp - claims.iat]).toEqual([
        cluster.find('ConfigMap', 'pomerium').data.IDP_PROVIDER_URL,
        7200,
      ]);
      expect((await token('cli', `cli ${PASSWORD}`)).status).toBe(200);
      expect((await token('cli', 'wrong')).status).toBe(401);
      expect((await token('cli', `cli ${PASSWORD}`, 'wrong')).status).toBe(401);
    } finally {
      dex.kill();
    }
  },
);

// pomerium-check is Pomerium's own config loader without its proxy: it takes the file's path and prints the number of routes.
needs({ programs: ['pomerium-check'] }).describe("Pomerium's loader", () => {
  function load(pomerium = {}): string {
    const source = synthCluster({ modules: { ...modules(pomerium), monitoring: { type: 'prometheus' } } });
    const folder = tempFolder([['policy.yml', source.find('ConfigMap', 'pomerium-policy').data['policy.yml']]]);
    const env = { PATH: process.env.PATH, ...environmentOf(source, source.find('Deployment', 'pomerium')) };
    return execFileSync('pomerium-check', [join(folder, 'policy.yml')], { env, encoding: 'utf8', stdio: 'pipe' });
  }

  test('takes our settings, the routes of the file and those of the Secret, and knows every key', () => {
    const output = load();
    expect(output).toContain('ok: 6 routes');
    expect(output).not.toContain('unknown config option');
  });

  test('refuses the key that we warn of', () => {
    expect(() => load({ secrets: { ...SECRETS, SHARED_SECRET: 'not a key' } })).toThrow(/shared secret/);
  });
});

conforms(
  "SSO in front of the monitoring and networking modules' UIs",
  { modules: { ...modules(), networking: { type: 'calico' }, monitoring: { type: 'prometheus' } } },
  {
    perNode: [
      'calico-metrics-proxy',
      'node-exporter',
      'x509-certificate-exporter-control-plane',
      'x509-certificate-exporter-data-plane',
    ],
  },
);
