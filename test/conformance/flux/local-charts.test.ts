import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ClusterChart, lookUps, Unit } from '../../../lib';
import { toYaml } from '../../../lib/base/yaml/writer';
import { configMap } from '../../support/bundles';
import { type Cluster, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

const template = (text: string) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
  labels:
    version: {{ .Chart.Version | quote }}
data:
  text: ${text}
  logo: {{ .Files.Get "files/logo.png" | quote }}
  values: {{ omit .Values "shared" "global" | toJson | quote }}
  common: {{ include "common.name" . }}
`;
const FILES = {
  'shop/Chart.yaml': toYaml({
    apiVersion: 'v2',
    name: 'shop',
    version: '1.0.0',
    dependencies: [{ name: 'common', alias: 'shared', version: '1.0.0', repository: 'file://../common' }],
  }),
  'shop/values.yaml': '{}\n',
  'shop/values.schema.json': JSON.stringify({
    additionalProperties: false,
    properties: { auth: {}, size: {}, shared: {}, global: {} },
  }),
  'shop/files/logo.png': 'picture',
  'shop/templates/shop.yaml': template('one'),
  'common/Chart.yaml': 'apiVersion: v2\nname: common\nversion: 1.0.0\ntype: library\n',
  'common/templates/_name.tpl': '{{ define "common.name" }}found{{ end }}',
  'hooked/a.yaml': toYaml(configMap('kept', { a: '1' })),
  'hooked/templates/cleanup.yaml': toYaml(
    configMap('cleanup', { a: '1' }, { annotations: { 'helm.sh/hook': 'pre-delete' } }),
  ),
};

withRealFlux('the real Flux, with charts in the tree', [], (project, step) => {
  let cluster: Cluster;
  const save = (files: Record<string, string>) => {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(project.folder, path)), { recursive: true });
      writeFileSync(join(project.folder, path), text);
    }
  };
  const build: Build = (app) => {
    const set = [
      { name: 'auth.password', value: lookUps(app).secretText('a,b') },
      { name: 'size', value: 'big' },
    ];
    const chart = new ClusterChart(app, 'prod', {
      plugins: {
        helm: { releases: [{ name: 'shop', namespace: 'default', chart: join(project.folder, 'shop'), set }] },
      },
      bundles: { hooked: { path: join(project.folder, 'hooked') } },
    });
    new Unit(chart, 'cloudbuild').add(configMap('built', { a: '1' }, { namespace: 'default' }));
  };
  const commit = async (files: Record<string, string>) => {
    save(files);
    project.synth(build);
    return project.push();
  };
  const find = (name: string) => cluster.api.find('v1', 'ConfigMap', name, 'default');
  const revisions = async () => (await cluster.api.find(...RELEASE, 'shop', 'default')).status.history[0].version;

  step('everything arrives, with no trace in what the chart sees, and a delete hook does not run', async () => {
    const revision = await commit(FILES);
    cluster = await project.newCluster();
    await cluster.installFlux();
    await cluster.shell('kubectl apply --server-side -f dist.secrets/prod/ -f dist/prod/bootstrap/', project.folder);
    await cluster.reconciled(project.units('prod'), revision);
    expect(await find('shop')).toMatchObject({
      metadata: { labels: { version: '1.0.0' } },
      data: { text: 'one', logo: 'picture', common: 'found', values: '{"auth":{"password":"a,b"},"size":"big"}' },
    });
    expect((await Promise.all(['built', 'kept', 'cleanup'].map(find))).map(Boolean)).toEqual([true, true, false]);
  });

  step('a commit that leaves the chart alone upgrades nothing', async () => {
    await cluster.reconciled(project.units('prod'), await commit({ 'README.md': 'text' }));
    expect(await revisions()).toBe(1);
  });

  step('an edit under the same version upgrades it, once', async () => {
    await cluster.reconciled(project.units('prod'), await commit({ 'shop/templates/shop.yaml': template('two') }));
    expect([(await find('shop')).data.text, await revisions()]).toEqual(['two', 2]);
  });
});
