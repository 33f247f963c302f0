import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { networkUnits } from '../../lib/engines/bootstrap-network';
import { ISSUER } from '../support/edge';
import { editorSchema } from '../support/editor-schema';
import { folderWith } from '../support/folders';
import { ACCOUNT, ofKind, saved, synthFile } from '../support/furyctl';
import { flotilla } from '../support/output';

const eks = (modules: object = {}, spec = {}) => ofKind('EKSCluster', modules, spec);
const synth = (file: object, env = {}) => synthFile(saved(file), { env, awsAccount: ACCOUNT });
const rolesIn = (cluster: any) => [...new Set(JSON.stringify(cluster.objects).match(/arn:[^"]+/g))].sort();
const arn = (role: string) => `arn:aws:iam::${ACCOUNT}:role/${role}`;
const zone = (name: string) => ({ name, create: true });

const EVERY_ROLE = {
  ingress: {
    baseDomain: 'internal.example.com',
    nginx: { type: 'dual', tls: { provider: 'certManager' } },
    certManager: { clusterIssuer: { ...ISSUER, type: 'dns01' } },
    dns: { public: zone('example.com'), private: zone('internal.example.com') },
  },
  dr: { type: 'eks', velero: { eks: { bucketName: 'backups', region: 'eu-west-2' } } },
};

test("the roles follow from the account and the cluster's name at AWS, and no cloud key is asked for", async () => {
  const cluster = await synth({ ...eks(EVERY_ROLE), metadata: { name: 'Prod_1' } });
  const suffixes = ['aws-lb-controller', 'cert-manager', 'cluster-autoscaler', 'e-dns-private', 'e-dns-public'];
  expect(rolesIn(cluster)).toEqual([...suffixes.map((one) => `Prod_1-${one}`), 'backups-velero-backup'].map(arn));
  expect(cluster.values('cluster-autoscaler').autoDiscovery).toEqual({ clusterName: 'Prod_1' });
  expect(cluster.inventory.secrets.filter(({ name }) => !name.startsWith('basic-auth'))).toEqual([]);
});

test('a role that is renamed, and the partition of the region, reach the ARN', async () => {
  const named = (iamRoleName: string) => ({ overrides: { iamRoleName } });
  const aws = { clusterAutoscaler: named('{env://ROLE}'), loadBalancerController: named('lb') };
  const file = eks({ aws }, { region: 'us-gov-west-1' });
  expect(rolesIn(await synth(file, { ROLE: 'scale' }))).toEqual(
    ['lb', 'prod-e-dns-public', 'scale'].map((role) => `arn:aws-us-gov:iam::${ACCOUNT}:role/${role}`),
  );
  expect(editorSchema('furyctl')(file)).toEqual([]);
});

test('what furyctl makes as an EKS add-on is not installed, and Calico only enforces policies', async () => {
  const cluster = await synth(eks());
  const releases = cluster.inventory.releases.map(({ name }) => name);
  expect(releases).toEqual(expect.arrayContaining(['aws-node-termination-handler', 'aws-load-balancer-controller']));
  expect(releases.filter((name) => /ebs|snapshot/.test(name))).toEqual([]);
  expect(cluster.values('tigera-operator').installation).toMatchObject({ cni: { type: 'AmazonVPC' } });
  expect(networkUnits(cluster.model)).toEqual([]);
});

test('with no controller of ours there is no external-dns', async () => {
  const cluster = await synth(eks({ ingress: { nginx: { type: 'none' } } }));
  expect(cluster.inventory.releases.filter(({ name }) => name.startsWith('external-dns'))).toEqual([]);
});

test('placing an EKS add-on warns', async () => {
  const { warnings } = await synth(eks({ aws: { ebsCsiDriver: { overrides: { nodeSelector: { a: 'b' } } } } }));
  expect(warnings).toMatchObject([{ field: 'spec.distribution.modules.aws.ebsCsiDriver.overrides' }]);
});

test.each([
  [{}, { region: 'Ireland' }, /spec\.region: must be an AWS region/],
  [{}, { region: null }, /spec\.region: /],
  [{ ingress: { dns: { publik: zone('example.com') } } }, {}, /modules\.ingress\.dns\.publik: /],
  [{ aws: { loadBalancerController: { override: {} } } }, {}, /aws\.loadBalancerController\.override: /],
  [{ dr: { type: 'eks', velero: {} } }, {}, /dr\.velero\.eks: is required when type is eks/],
])('%j %j is refused at its field', async (modules, spec, message) => {
  await expect(synth(eks(modules, spec))).rejects.toThrow(message);
});

describe('--aws-account', () => {
  const file = saved(eks(EVERY_ROLE));
  const synthWith = (...flags: string[]) => flotilla('synth', file, '--out', join(folderWith({}), 'dist'), ...flags);

  test.each([[[]], [['--aws-account', '1111-2222-3333']]])('with %j no account is made up', async (flags) => {
    const { status, stderr } = await synthWith(...flags);
    expect([status, stderr.match(/^error/gm)?.length]).toEqual([1, 1]);
    expect(stderr).toContain('pass --aws-account');
  });

  test('synth and init take it', async () => {
    expect((await synthWith('--aws-account', ACCOUNT)).status).toBe(0);
    const project = folderWith({});
    await flotilla('init', project, '--from', file, '--aws-account', ACCOUNT);
    const program = readFileSync(join(project, 'clusters.ts'), 'utf8');
    // A zone's credentials may be a secret, but a role's name is none.
    for (const role of ['backups-velero-backup', 'prod-e-dns-public']) expect(program).toContain(arn(role));
  });
});
