import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, type ClusterChartProps, Release, Unit } from '../../lib';
import { deepMerge } from '../../lib/base/json';
import { isCrd } from '../../lib/kernel/kubernetes';
import { run } from '../../lib/review/programs';
import { OBJECTS } from '../support/commits';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';
import { ALLOWED_UPDATES, REFUSED_UPDATES } from '../support/updates';
import { API_SERVER, needs, withApiServer } from './support';
import { CHARTS } from './support/needs';

const templates = (more = '') => `
{{- $name := .Values.fullname | default .Release.Name }}
apiVersion: apps/v1
kind: Deployment
metadata: { name: app, labels: { helm.sh/chart: "app-{{ .Chart.Version }}" } }
spec:
  replicas: {{ .Values.replicas | default 1 }}
  selector: { matchLabels: { app: {{ .Values.label | default "app" }} } }
  template:
    metadata: { labels: { app: {{ .Values.label | default "app" }} } }
    spec:
      containers:
        - { name: main, image: "app:{{ .Chart.Version }}", volumeMounts: [{ name: data, mountPath: /data }] }
      volumes:
        - name: data
          {{ if .Values.unmounted }}emptyDir: {}{{ else }}persistentVolumeClaim: { claimName: {{ $name }} }{{ end }}
{{- if not .Values.ephemeral }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: {{ $name }} }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: {{ .Values.disk | default "1Gi" }} } } }
{{- end }}
{{- if not .Values.external }}
---
apiVersion: v1
kind: ConfigMap
metadata: { name: settings, labels: { helm.sh/chart: "app-{{ .Chart.Version }}" } }
data: { level: {{ .Values.level | default "info" }}, drawn: {{ randAlpha 20 }} }
{{- end }}
---
apiVersion: v1
kind: Secret
metadata: { name: app }
stringData: { word: {{ .Values.word | default "a" | sha256sum }} }
${more}`;
const CRDS = ['a', 'b'].map((name) => `---\n${JSON.stringify(OBJECTS.crd(name))}\n`).join('');

const charts = folderWith(
  Object.fromEntries(
    Object.entries({
      '1.0.0': templates(CRDS),
      '2.0.0': templates(CRDS),
      '3.0.0': templates(),
      '4.0.0': '{{ fail "no" }}',
    }).flatMap(([version, text]) => [
      [`app-${version}/Chart.yaml`, `apiVersion: v2\nname: app\nversion: ${version}\n`],
      [`app-${version}/templates/all.yaml`, text],
    ]),
  ),
);

interface App {
  version?: string;
  values?: object;
  objects?: any[];
}

needs({ programs: ['helm', 'kustomize'] }).describe('diff renders', () => {
  function tree(of: App | ((name: string) => App), names = ['a'], delivery: any = 'flux'): string {
    const out = join(folderWith(), 'dist');
    const build = (app: any) => {
      for (const name of names) {
        const { version = '1.0.0', values = {}, objects = [] } = typeof of === 'function' ? of(name) : of;
        const unit = new Unit(new ClusterChart(app, name), 'app').add(...objects);
        const chart = { repository: 'https://charts.example.com', name: 'app', version };
        new Release(unit, 'app', { namespace: 'web', chart, values });
      }
    };
    expect(synthTo(out, build, { delivery }).status).toBe(0);
    return out;
  }
  const cache = folderWith();
  const compare = (...args: string[]) => flotilla('diff', ...args, '--offline', '--charts', charts, '--cache', cache);
  const diff = (before: App, after: App, ...args: string[]) => compare(tree(before), tree(after), ...args);

  test.each(['flux', 'rancher-fleet'])('each object under its cause, once for a fleet, under %s', async (delivery) => {
    const names = ['a', 'b', 'c', 'd'];
    const after = (name: string) => ({ version: '2.0.0', values: { level: 'debug', replicas: name === 'd' ? 5 : 3 } });
    const { stdout, status } = await compare(tree({}, names, delivery), tree(after, names, delivery), '--strict');
    expect(stdout.split('\n')).toEqual([
      '4 clusters: HelmRelease web/app spec.chart.spec.version "1.0.0" -> "2.0.0"',
      '    Deployment web/app restarts',
      '    Deployment web/app spec.template.spec.containers[main].image app:1.0.0 -> app:2.0.0',
      '    the version labels of 2 objects changed',
      '4 clusters: release web/app level added: debug',
      '    ConfigMap web/settings data.level info -> debug',
      'a, b, c: release web/app replicas added: 3',
      '    Deployment web/app spec.replicas 1 -> 3',
      'd: release web/app replicas added: 5',
      '    Deployment web/app spec.replicas 1 -> 5',
      '',
      '4 changes on 4 of 4 clusters.',
      '',
    ]);
    expect(status).toBe(0);
  });

  test('that a Secret changes, and never its value', async () => {
    const { stdout } = await diff({}, { values: { word: 'b' } }, '--all');
    expect(stdout.split('\n').slice(1, 3)).toEqual(['    Secret web/app changed', '']);
  });

  test.each<[string, App, RegExp]>([
    ['a PVC is dropped', { values: { ephemeral: true, unmounted: true } }, /Claim web\/app goes away\n.*left on the/],
    ['a PVC is renamed', { values: { fullname: 'other' } }, /Claim web\/app goes away/],
    ['a PVC is no longer mounted', { values: { unmounted: true } }, /web\/app is no longer mounted by Deployment/],
    ['a PVC changes under a name of its own', { values: { disk: '2Gi' } }, /a volume changes.*1Gi -> 2Gi/],
    ['CRDs go', { version: '3.0.0' }, /2 CRDs go away.*delete crd things.a.example.com things.b.example.com/s],
    ['a selector changes', { values: { label: 'other' } }, /immutable.*spec.selector.matchLabels.app app -> other/],
    [
      'an object moves out of the chart',
      { values: { external: true }, objects: [OBJECTS.settings('settings')] },
      /ConfigMap web\/settings moves.*may be deleted on the way.*two commits/s,
    ],
  ])('and the gate stops when %s', async (_, after, says) => {
    expect(await diff({}, after)).toMatchObject({ status: 3, stdout: expect.stringMatching(says) });
    expect((await diff({}, after, '--allow-destroy', 'a/app')).status).toBe(0);
  });

  test('and sees a manifest move into a chart', async () => {
    const { stdout, status } = await diff({ values: { external: true }, objects: [OBJECTS.pinned('settings')] }, {});
    expect([status, stdout]).toEqual([0, expect.stringContaining('ConfigMap web/settings moves within its unit\n')]);
  });

  test('and passes a size that only looks like a volume', async () => {
    expect((await diff({}, { values: { persistence: { size: '9Gi' } } })).status).toBe(0);
  });

  test.each([
    ['9.0.0', /release web\/app: .*app.*9\.0\.0/],
    ['4.0.0', /release web\/app: chart app does not render/],
  ])('or names the release whose chart %s it cannot, which fails --strict', async (version, says) => {
    for (const format of ['terminal', 'markdown']) {
      const { stdout, status } = await diff({}, { version }, '--format', format);
      expect([status, stdout]).toEqual([0, expect.stringMatching(says)]);
      expect(stdout).toContain('1 release not rendered');
    }
    expect(await diff({}, { version }, '--strict')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('web/app'),
    });
  });

  test('a local chart as it was at the base', async () => {
    const root = folderWith({
      'app/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
      'app/templates/all.yaml': templates(),
    });
    const plugins = { helm: { releases: [{ name: 'app', namespace: 'web', chart: join(root, 'app') }] } };
    const synth = () => synthTo(join(root, 'dist'), (app) => new ClusterChart(app, 'a', { plugins }));
    synth();
    const commit = 'git init -qb main && git add . && git -c user.name=t -c user.email=t@example.com commit -qm tree';
    await run('sh', ['-c', commit], { cwd: root });
    writeFileSync(join(root, 'app/templates/all.yaml'), templates().replace('"info"', '"warn"'));
    synth();
    const { stdout } = await compare('--base', 'main', join(root, 'dist'), '--strict');
    expect(stdout).toContain('a: release web/app changed\n    ConfigMap web/settings data.level info -> warn\n');
  });
});

const MINIO = { name: 'minio', version: '5.4.0' };

needs({ charts: [MINIO, { name: 'velero', version: '12.1.0' }] }).test(
  "a new name for Velero's MinIO stops the gate",
  async () => {
    const trees = [{}, { fullnameOverride: 'backups' }].map((values) => {
      const out = join(folderWith(), 'dist');
      const props: ClusterChartProps = { modules: { dr: { type: 'on-premises', velero: { minio: { values } } } } };
      synthTo(out, (app) => new ClusterChart(app, 'a', props));
      return out;
    });
    expect(await flotilla('diff', ...trees, '--strict', '--offline', '--charts', CHARTS!)).toMatchObject({
      status: 3,
      stdout: expect.stringContaining('PersistentVolumeClaim kube-system/minio goes away'),
    });
  },
);

needs({ programs: API_SERVER }).test('a real API server refuses the updates at which the gate stops', () =>
  withApiServer(async (server) => {
    await server.apply(OBJECTS.namespace('web'));
    const refused = [];
    for (const [index, [name, ...versions]] of [...REFUSED_UPDATES, ...ALLOWED_UPDATES].entries()) {
      const [before, after] = versions.map((object) =>
        isCrd(object)
          ? deepMerge(object, { metadata: { name: `things.g${index}.io` }, spec: { group: `g${index}.io` } })
          : deepMerge(object, { metadata: { name: `x${index}` } }),
      );
      expect(await server.apply(before)).toBeUndefined();
      if (await server.apply(after)) refused.push(name);
    }
    expect(refused).toEqual(REFUSED_UPDATES.map(([name]) => name));
  }),
);
