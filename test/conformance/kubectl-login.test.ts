import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { parse } from 'yaml';
import { synthCluster } from '../../lib/testing';
import { ingress, literal } from '../support/edge';
import { chartsOf, conforms, needs, render, tempFolder } from './support';
import { freePorts, Programs } from './support/programs';

const clientSecret = `a/b@c: #1 $HOME "{{x}}'`;
const props: any = {
  common: { apiServerAddress: 'api.example.com:6443' },
  modules: {
    ingress: ingress(),
    auth: {
      provider: { type: 'none' },
      baseDomain: 'example.com',
      oidcTrustedCA: rootCertificates[0],
      dex: { connectors: [{ type: 'mockCallback', id: 'mock', name: 'Mock' }] },
      oidcKubernetesAuth: {
        enabled: true,
        clientID: 'kubectl',
        clientSecret,
        sessionSecurityKey: 'key',
        namespace: 'shop',
      },
    },
  },
};

conforms("kubectl's login", props);

const cluster = synthCluster(props);

function variablesOf({ spec }) {
  const fromSecret = ({ name, key }) => literal(cluster, 'kube-system', name)[key];
  const pairs = spec.template.spec.containers[0].env.map(({ name, value, valueFrom }) => [
    name,
    value ?? fromSecret(valueFrom.secretKeyRef),
  ]);
  return { PATH: process.env.PATH, ...Object.fromEntries(pairs) };
}

/** Follows redirects with cookies, as a browser does. `served` says which loopback address stands for each host. */
function browser(served: Record<string, string>) {
  const cookies = new Map<string, string>();
  return async function open(address: string): Promise<Response> {
    const { origin, pathname, search } = new URL(address);
    if (!served[origin]) throw new Error(`Nothing serves ${origin}`);
    const headers = { cookie: [...cookies.values()].join('; ') };
    const response = await fetch(served[origin] + pathname + search, { redirect: 'manual', headers });
    for (const [pair = ''] of response.headers.getSetCookie().map((one) => one.split(';'))) {
      cookies.set(pair.split('=')[0]!, pair);
    }
    const next = response.headers.get('location');
    return next ? open(new URL(next, address).href) : response;
  };
}

needs({ charts: chartsOf(cluster), programs: ['dex', 'gangplank'] }).test(
  'the real Gangplank gives a kubeconfig to a user of the real Dex, and none before',
  async () => {
    const rendered = await render(cluster);
    const [dexPort, pagePort] = await freePorts(2);
    const [issuer, page] = ['https://login.example.com', 'https://gangplank.example.com'];
    const served = { [issuer]: `http://127.0.0.1:${dexPort}`, [page]: `http://127.0.0.1:${pagePort}` };
    const dexConfig = parse(atob(rendered.find('Secret', 'dex').data['config.yaml']));
    const { data } = rendered.find('ConfigMap', 'gangplank');
    const mounted = tempFolder([...Object.entries<string>(data), ['cluster.crt', 'of the cluster']]);
    const settings = parse(data['gangplank.yml'].replaceAll('/etc/gangplank', mounted));
    const local = {
      ...settings,
      host: '127.0.0.1',
      port: pagePort,
      tokenURL: settings.tokenURL.replace(issuer, served[issuer]),
      clusterCAPath: join(mounted, 'cluster.crt'),
    };
    const folder = tempFolder([
      ['dex.yaml', JSON.stringify({ ...dexConfig, storage: { type: 'memory' } })],
      ['gangplank.yml', JSON.stringify(local)],
    ]);
    const programs = new Programs(folder);
    const variables = (name: string) => variablesOf(rendered.find('Deployment', name));
    try {
      const address = { 'web-http-addr': `127.0.0.1:${dexPort}` };
      await programs.launch(['dex', 'serve', join(folder, 'dex.yaml')], 'listening on', address, variables('dex'));
      await programs.launch(
        'gangplank',
        'Gangplank started',
        { config: join(folder, 'gangplank.yml') },
        variables('gangplank'),
      );
      const open = browser(served);
      expect(await (await open(`${page}/kubeconf`)).text()).not.toContain('id-token');
      await open(`${page}/login`);
      const { clusters, contexts, users } = parse(await (await open(`${page}/kubeconf`)).text());
      expect(clusters[0].cluster).toEqual({
        server: 'https://api.example.com:6443',
        'certificate-authority-data': btoa('of the cluster'),
      });
      expect(contexts[0].context.namespace).toBe('shop');
      const { config } = users[0].user['auth-provider'];
      expect(config).toMatchObject({
        'client-secret': clientSecret,
        'idp-issuer-url': issuer,
        'idp-certificate-authority-data': btoa(rootCertificates[0]!),
        'refresh-token': expect.stringMatching(/./),
      });
      const claims = JSON.parse(Buffer.from(config['id-token'].split('.')[1], 'base64url').toString());
      expect(claims).toMatchObject({ aud: 'kubectl', groups: ['authors'] });
    } finally {
      await programs.stop();
    }
  },
);
