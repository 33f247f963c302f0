import { ClusterChart, Fleet } from '../../lib';
import { project, sealedLookalike } from '../secrets/project';
import { ingress, sso } from '../support/edge';
import { flotilla } from '../support/output';
import { METRIC } from '../support/plugins';

const NONE = { provider: { type: 'none' } };
const BASIC = { provider: { type: 'basicAuth' } };
const CONTROLLERS = { haproxy: {}, nginx: { haproxy: undefined, nginx: { type: 'single' } } };

const cluster =
  (auth, fields = {}, monitoring = {}, networking?) =>
  (app) =>
    new ClusterChart(app, 'prod', {
      modules: { networking, ingress: ingress(fields), auth, monitoring: { type: 'prometheus', ...monitoring } },
    });

async function stops(before, after, ...flags: string[]) {
  const { status, stdout } = await flotilla(
    'diff',
    before.at('dist'),
    after.at('dist'),
    '--format=json',
    '--no-render',
    ...flags,
  );
  const changes = JSON.parse(stdout).destructive.filter(({ allowed }) => !allowed);
  expect(status).toBe(changes.length > 0 ? 3 : 0);
  return changes.map(({ change }) => change).sort();
}
const forEachUi = (change: string) =>
  ['alertmanager', 'directory', 'grafana', 'prometheus'].map((ui) => `${ui} ${change}`);

describe.each(Object.entries(CONTROLLERS))('behind %s', (_, fields) => {
  const repo = (auth) => project(cluster(auth, fields));

  test('the gate stops when a UI loses its login', async () => {
    expect(await stops(repo(undefined), repo(NONE))).toEqual(forEachUi('loses its login'));
  });

  test('it stops when an open UI gains a login, until the Secret is at hand', async () => {
    const [before, after] = [repo(NONE), repo(undefined)];
    expect(await stops(before, after)).toEqual(forEachUi('gains a login whose Secret is not at hand'));
    await after.secrets('generate');
    expect(await stops(before, after)).toEqual([]);
  });

  test('it passes a change from basic auth to single sign-on, and back', async () => {
    const [basic, single] = [BASIC, sso()].map((auth) => project(cluster(auth, fields, {}, { type: 'calico' })));
    expect(await stops(basic, single)).toEqual([]);
    expect(await stops(single, basic)).toEqual([]);
  });
});

test('a sealed Secret is at hand, and so is one from a store', async () => {
  const [before, sealed] = [project(cluster(NONE)), project(cluster(undefined))];
  sealed.save('sealed/prod/users.yaml', sealedLookalike('monitoring/basic-auth-users', 'admin'));
  sealed.synth();
  expect(await stops(before, sealed)).toEqual(['directory gains a login whose Secret is not at hand']);
  expect(await stops(before, sealed, '--allow-destroy=prod/directory-ingress')).toEqual([]);
  const basicAuth = { externalSecret: { store: 'vault', key: 'ui' } };
  expect(await stops(before, project(cluster({ provider: { type: 'basicAuth', basicAuth } })))).toEqual([]);
});

test('it stops at a value that gives a UI an address past its login', async () => {
  const values = { prometheus: { service: { type: 'LoadBalancer' } } };
  const [before, after] = [project(cluster(BASIC)), project(cluster(BASIC, {}, { kubePrometheusStack: { values } }))];
  expect(await stops(before, after)).toEqual(['kube-prometheus-stack prometheus.service is opened']);
  expect(await stops(before, after, '--allow-destroy=prod/kube-prometheus-stack')).toEqual([]);
});

test('it stops when an open UI is no longer published', async () => {
  const byoic = { haproxy: undefined, byoic: { enabled: true, ingressClass: 'traefik' } };
  const [before, after] = [NONE, undefined].map((auth) => project(cluster(auth, byoic)));
  expect(await stops(before, after)).toEqual(forEachUi('is no longer published'));
});

test.each([false, true])(
  'it stops when a Thanos sidecar gains TLS with no certificate (driven: %s)',
  async (driveFromHub) => {
    const [before, after] = (['none', 'mutualTls'] as const).map((sidecarAuth) =>
      project(
        (app) =>
          new Fleet(app, 'fleet', {
            clusters: [{ name: 'a' }],
            driveFromHub,
            plugins: { metric: { ...METRIC, sidecarAuth } },
          }),
      ),
    );
    // As in a tree from before load balancers were listed.
    const path = `dist/${driveFromHub ? 'hub' : 'a'}/inventory.json`;
    before.save(path, JSON.stringify({ ...JSON.parse(before.read(path)), endpoints: [] }));
    expect(await stops(before, after)).toEqual([
      expect.stringMatching(/thanosServiceExternal gains a login whose Secret/),
    ]);
    expect(await stops(before, after, `--allow-destroy=*/${driveFromHub ? 'a.' : ''}fleet-prometheus`)).toEqual([]);
    await after.secrets('generate');
    expect(await stops(before, after)).toEqual([]);
  },
);
