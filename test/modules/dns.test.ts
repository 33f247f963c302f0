import { ClusterChart, Fleet } from '../../lib';
import { synthApp, synthCluster } from '../../lib/testing';
import { project } from '../secrets/project';
import { ISSUER, ingress, requiredSecrets, sso } from '../support/edge';
import { flotilla } from '../support/output';
import { LOAD_BALANCED, ON_EKS, ON_PREMISES, role, ZONES } from '../support/platform';

const withZone = (zone: object, more = {}): any =>
  synthCluster({ modules: { dns: { zones: { main: zone as any } }, ...more } });
const solversOf = (cluster: any) => cluster.find('ClusterIssuer', 'acme').spec.acme.solvers;
const WILDCARD = ingress({ haproxy: { ...LOAD_BALANCED, tls: { provider: 'wildcard' } } });

test('each cluster of a fleet has its own owner id, and deletes no record', () => {
  const defaults = { modules: { dns: { zones: { public: ZONES.aws } } } };
  const clusters = synthApp((app) => void new Fleet(app, 'f', { defaults, clusters: [{ name: 'a' }, { name: 'b' }] }));
  expect(clusters.map((cluster) => cluster.values('external-dns-public'))).toMatchObject([
    { txtOwnerId: 'a-public', policy: 'upsert-only' },
    { txtOwnerId: 'b-public', policy: 'upsert-only' },
  ]);
});

test('the gate stops at another owner id', async () => {
  const [before, after] = [undefined, 'other'].map((ownerId) => {
    const modules = { dns: { zones: { public: { ...ZONES.aws, ownerId } } } };
    return project((app) => new ClusterChart(app, 'prod', { modules })).at('dist');
  });
  const { status, stdout } = await flotilla('diff', before, after, '--no-render');
  expect([status, stdout]).toEqual([3, expect.stringContaining('never updated again')]);
});

test('keys are listed for each program that writes records, and workload identity needs none', () => {
  const listed = (modules) =>
    requiredSecrets(synthCluster({ modules })).filter((line) => !/basic-auth|^metallb/.test(line));
  expect(listed(ON_EKS)).toEqual([]);
  expect(listed(ON_PREMISES)).toEqual(
    ['cert-manager', 'external-dns'].flatMap((namespace) => [
      `${namespace}/dns-aws: accessKeyId secretAccessKey`,
      `${namespace}/dns-bind: tsigSecret`,
      `${namespace}/dns-cloudflare: apiToken`,
      `${namespace}/google: serviceAccountKey`,
    ]),
  );
});

test.each([
  [{ ...ZONES.aws, targets: ['a.example.com', 'b.example.com'] }, {}, 'must be IP addresses, or one host name'],
  [{ ...ZONES.azure, credentials: { workloadIdentity: {} } }, {}, 'needs the annotation'],
  [ZONES.aws, { ingress: ingress() }, 'would get no address that clients can reach'],
  [ZONES.google, { ingress: WILDCARD }, 'no way to answer DNS-01 challenges for ops.example.com'],
  [
    ZONES.google,
    { ingress: ingress({ haproxy: LOAD_BALANCED, certManager: { clusterIssuer: { ...ISSUER, type: 'dns01' } } }) },
    'no way to answer',
  ],
  [{ ...ZONES.aws, visibility: 'private' }, { ingress: WILDCARD }, 'no way to answer DNS-01'],
])('a mistake is refused: %j', (zone, more, message) => {
  expect(() => withZone(zone, more)).toThrow(message);
});

describe('a wildcard certificate', () => {
  const cluster = withZone({ ...ZONES.aws, credentials: role('dns') }, { ingress: WILDCARD, auth: sso() });

  test("is the controller's default, and the controller does not wait for it", () => {
    const { metadata, spec } = cluster.find('Certificate', 'base-domain-wildcard');
    expect([metadata.namespace, spec.dnsNames]).toEqual(['ingress-haproxy', ['*.ops.example.com']]);
    expect(cluster.values('haproxy-ingress').controller.defaultTLSSecret.secret).toBe(spec.secretName);
    expect(cluster.unit('haproxy-ingress').dependsOn).not.toContain('ingress-haproxy-certificate');
  });

  test('serves the hosts that it covers, and each other host has its own', () => {
    const own = cluster.all('Ingress').map(({ spec }) => [spec.rules[0].host, spec.tls[0].secretName !== undefined]);
    expect(Object.fromEntries(own)).toMatchObject({ 'directory.ops.example.com': false, 'login.example.com': true });
  });

  test("is validated in the zone, with the zone's identity, and other hosts over HTTP", () => {
    expect(solversOf(cluster)).toEqual([
      { http01: { ingress: { ingressClassName: 'haproxy' } } },
      {
        selector: { dnsNames: ['*.ops.example.com'] },
        dns01: { route53: { region: 'us-east-1', hostedZoneID: 'Z123' } },
      },
    ]);
    expect(cluster.values('cert-manager').serviceAccount).toEqual(role('dns').workloadIdentity);
  });

  test('needs no dns module with solvers of the user', () => {
    const solvers = [{ dns01: { route53: { region: 'eu-west-1' } } }];
    const certManager = { clusterIssuer: { ...ISSUER, type: undefined, solvers } };
    expect(solversOf(synthCluster({ modules: { ingress: { ...WILDCARD, certManager } } }))).toEqual(solvers);
  });
});
