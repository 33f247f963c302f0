import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { list } from 'tar';
import { parse } from 'yaml';
import { ClusterChart, Release, Unit } from '../../../lib';
import { toYamlDocuments } from '../../../lib/base/yaml/writer';
import { run } from '../../../lib/review/programs';
import { OBJECTS } from '../../support/commits';
import { type Cluster, isReady, KUSTOMIZATION, RELEASE } from './cluster';
import { type Build, type Project, withRealFlux } from './project';

const LOCAL = { name: 'own', files: new Map([['Chart.yaml', 'apiVersion: v2\nname: own\nversion: 1.0.0\n']]) };

/** edge-1 is the cluster that runs, and edge-10 begins with its name. */
function fleet({ own = '1', other = '1', waiting = 0, secret = 'absent', chart = false }): Build {
  return (app) => {
    const settings = (value: string) => ({ ...OBJECTS.settings('settings'), data: { value } });
    const web = OBJECTS.namespace('web');
    new Unit(new ClusterChart(app, 'edge-10'), 'app').add(web, settings(other));
    const cluster = new ClusterChart(app, 'edge-1');
    new Unit(cluster, 'web').add(web);
    const unit = new Unit(cluster, 'app').add(settings(own));
    if (chart) new Release(unit, 'own', { namespace: 'default', chart: LOCAL });
    for (let index = 0; index < waiting; index++) {
      const { spec, ...server } = OBJECTS.server(`waiting-${index}`);
      spec.template.spec.containers[0].envFrom = secret ? [{ secretRef: { name: secret } }] : [];
      new Unit(cluster, `a-waiting-${index}`).add({ ...server, spec: { ...spec, replicas: 1 } });
    }
  };
}

/** The folders of clusters in what source-controller serves. */
async function served(cluster: Cluster, kind: string): Promise<string[]> {
  const { status } = await cluster.api.find('source.toolkit.fluxcd.io/v1', kind, 'flux-system', 'flux-system');
  const folders = new Set<string>();
  const entries = list({
    onReadEntry: ({ path, type }) => type === 'File' && folders.add(path.replace(/^((dist\/)?[^/]+).*/, '$1')),
  });
  entries.end(Buffer.from(await (await fetch(status.artifact.url)).arrayBuffer()));
  return [...folders].sort();
}

async function deliver(project: Project, cluster: Cluster): Promise<string> {
  const revision = await project.push();
  const request = `reconcile.fluxcd.io/requestedAt=${revision}`;
  await cluster.shell(`kubectl -n flux-system annotate --overwrite gitrepository --all ${request}`, project.folder);
  return revision;
}

const versionOf = async (cluster: Cluster) => (await cluster.api.find('v1', 'ConfigMap', 'settings', 'web')).metadata;

withRealFlux('the real Flux, with the source that we write', [], (project, step) => {
  let cluster: Cluster;
  const bootstrap = 'kubectl apply --server-side -f dist/edge-1/bootstrap/';

  step('a cluster moves over to a source with its own files alone, and nothing is pruned', async () => {
    project.synth(fleet({ chart: true }));
    const revision = await project.push();
    cluster = await project.newCluster();
    const flags = ['workers', 'cancel-waiting'].flatMap((name) =>
      parse(readFileSync(join(project.folder, `dist/edge-1/bootstrap/flux-settings/${name}.yaml`), 'utf8')),
    );
    await cluster.installFlux(Object.fromEntries(flags.map(({ value }) => /--(.*?)=(.*)/.exec(value)!.slice(1))));
    const whole = { op: 'remove', path: '/spec/ignore' };
    await cluster.shell(
      `${bootstrap}
       kubectl -n flux-system patch gitrepository flux-system --type=json -p '${JSON.stringify([whole, { ...whole, path: '/spec/sparseCheckout' }])}'`,
      project.folder,
    );
    await cluster.until(async () =>
      (await served(cluster, 'GitRepository').catch(() => [])).length > 1 ? [] : ['all'],
    );
    await cluster.reconciled(project.units('edge-1'), revision);
    const before = await versionOf(cluster);

    await cluster.shell(bootstrap, project.folder);
    await cluster.reconciled(project.units('edge-1'), await deliver(project, cluster));
    expect(await served(cluster, 'GitRepository')).toEqual(['dist/edge-1']);
    expect(await versionOf(cluster)).toEqual(before);
  });

  step('units that wait for a Secret hold up neither a healthy one nor the commit that mends them', async () => {
    const waiting = async () =>
      (await cluster.api.list(...KUSTOMIZATION)).filter(({ metadata }) => metadata.name.includes('waiting'));
    project.synth(fleet({ waiting: 6 }));
    await deliver(project, cluster);
    await cluster.until(async () => (cluster.standIns.waiting.length === 6 ? [] : ['six units that wait']));

    project.synth(fleet({ waiting: 6, own: '2' }));
    await deliver(project, cluster);
    const value = async () => (await cluster.api.find('v1', 'ConfigMap', 'settings', 'web')).data.value;
    await cluster.until(async () => ((await value()) === '2' ? [] : ['the healthy unit']));
    expect((await waiting()).filter(isReady)).toEqual([]);

    project.synth(fleet({ waiting: 6, own: '2', secret: '' }));
    await cluster.reconciled(project.units('edge-1'), await deliver(project, cluster));
    // Had any of it waited for a worker or for its own health check, that check would have run out.
    expect((await cluster.failures()).filter((one) => /timeout/.test(one))).toEqual([]);
  });

  step('a commit to another cluster changes and upgrades nothing', async () => {
    const state = async () => [
      await versionOf(cluster),
      (await cluster.api.find(...RELEASE, 'own', 'default')).status.history.length,
      (await cluster.api.list('source.toolkit.fluxcd.io/v1', 'HelmChart')).map(
        ({ status }) => status.artifact.revision,
      ),
    ];
    project.synth(fleet({ chart: true }));
    await cluster.reconciled(project.units('edge-1'), await deliver(project, cluster));
    const before = await state();
    project.synth(fleet({ chart: true, other: '2' }));
    await cluster.reconciled(project.units('edge-1'), await deliver(project, cluster));
    expect(await state()).toEqual(before);
  });
});

withRealFlux('the real Flux, with an artifact', [], (project, step) => {
  step("the source holds the cluster's files alone", async () => {
    project.synth(fleet({}), { ociUrl: `oci://${project.mirror.host}/fleet` });
    await project.mirror.pushArtifact(join(project.folder, 'dist'));
    const cluster = await project.newCluster();
    await cluster.installFlux();
    await cluster.shell(
      `kubectl apply --server-side -f dist/edge-1/bootstrap/
       kubectl -n flux-system patch ocirepository flux-system --type=merge -p '{"spec":{"insecure":true}}'`,
      project.folder,
    );
    await cluster.reconciled(project.units('edge-1'), 'latest');
    expect(await served(cluster, 'OCIRepository')).toEqual(['edge-1']);
  });
});

withRealFlux('the real Flux, set up as by flux bootstrap', [], (project, step) => {
  step("the settings reach Flux's own objects, and the source loses the other clusters", async () => {
    const own = (apiVersion: string, kind: string, spec: object, name = 'flux-system', labels = {}) => ({
      apiVersion,
      kind,
      metadata: { name, namespace: 'flux-system', labels },
      spec,
    });
    const { selector, template } = OBJECTS.server('x').spec;
    template.spec.containers[0].args = ['--watch-all-namespaces'];
    const controller = (name: string, version: string) =>
      own('apps/v1', 'Deployment', { selector, template }, name, { 'app.kubernetes.io/version': version });
    const objects = [
      own('source.toolkit.fluxcd.io/v1', 'GitRepository', {
        url: `http://${project.mirror.host}/fleet.git`,
        interval: '1m',
        ref: { branch: 'main' },
      }),
      own(...KUSTOMIZATION, {
        path: './clusters/edge-1',
        prune: true,
        interval: '10m',
        sourceRef: { kind: 'GitRepository', name: 'flux-system' },
      }),
      controller('kustomize-controller', 'v2.9.4'),
      controller('helm-controller', 'v2.7.5'),
      controller('source-controller', 'v2.9.4'),
    ];
    const folder = join(project.folder, 'clusters/edge-1/flux-system');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'gotk.yaml'), toYamlDocuments(objects));
    writeFileSync(join(folder, 'kustomization.yaml'), 'resources: [gotk.yaml]\n');
    project.synth(fleet({}), {});
    const revision = await project.push();
    const cluster = await project.newCluster();
    await cluster.installFlux();
    await cluster.shell(`kubectl apply --server-side -f dist/edge-1/bootstrap/ -f ${folder}/gotk.yaml`, project.folder);
    await cluster.reconciled(project.units('edge-1'), revision);
    expect(await served(cluster, 'GitRepository')).toEqual(['clusters', 'dist/edge-1', 'dist/edge-10']);
    const before = await versionOf(cluster);

    await run('kustomize', ['edit', 'add', 'component', '../../../dist/edge-1/bootstrap/flux-settings'], {
      cwd: folder,
    });
    await cluster.reconciled(project.units('edge-1'), await deliver(project, cluster));
    await cluster.until(async () =>
      (await served(cluster, 'GitRepository').catch(() => ['-10'])).filter((one) => /-10/.test(one)),
    );
    expect(await served(cluster, 'GitRepository')).toEqual(['clusters', 'dist/edge-1']);
    expect(await versionOf(cluster)).toEqual(before);
    const flags = (await cluster.api.list('apps/v1', 'Deployment')).map(({ spec }) =>
      spec.template.spec.containers[0].args.slice(1).join(' '),
    );
    expect(flags).toEqual([
      '--concurrent=50 --requeue-dependency=5s',
      '--concurrent=50 --requeue-dependency=5s --feature-gates=CancelHealthCheckOnNewRevision=true',
      '',
    ]);
  });
});
