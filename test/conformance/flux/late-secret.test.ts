import { ClusterChart } from '../../../lib';
import { secretObject } from '../../../lib/kernel/secrets/secrets';
import { ingress } from '../../support/edge';
import { type Cluster, isStalled, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

/** MinIO's claim and cert-manager's CRDs are templates, which the uninstall before a retry would delete. */
function withRootSecret(name: string): Build {
  // In place of ten minutes for each attempt.
  const patch = [{ op: 'replace', path: '/spec/timeout', value: '20s' }];
  return (app) =>
    new ClusterChart(app, 'prod', {
      common: { imagePullSecret: 'pull' },
      modules: {
        ingress: ingress({ haproxy: { type: 'none' } }),
        dr: { type: 'on-premises', velero: { minio: { rootUser: { name } } } },
      },
      customPatches: { patches: [{ target: { kind: 'HelmRelease' }, patch }] },
    });
}

withRealFlux('the real Flux, with Secrets that come late', [withRootSecret('root')], (project, step) => {
  let cluster: Cluster;
  const make = async (namespace: string, name: string, text: Record<string, string>) =>
    expect(await cluster.api.apply(secretObject(namespace, name, undefined, text))).toBeUndefined();
  const makeRoot = async () => {
    await project.secrets('generate');
    await cluster.shell('kubectl apply --server-side -f dist.secrets/prod/', project.folder);
  };
  const failed = (counter: string, times: number, ...releases: [string, string][]) =>
    cluster.until(async () => {
      const found = await Promise.all(releases.map((release) => cluster.api.find(...RELEASE, ...release)));
      const pending = (one: any) => !(one?.status?.[counter] >= times) && !isStalled(one);
      return found.filter(pending).map((one) => `${one?.metadata.name} has not failed ${times} times`);
    });
  const stored = async () => {
    const crds = await cluster.api.list('apiextensions.k8s.io/v1', 'CustomResourceDefinition');
    const claims = await cluster.api.list('v1', 'PersistentVolumeClaim');
    return [...claims, ...crds.filter(({ spec }) => spec.group === 'cert-manager.io')].map(({ metadata }) => ({
      name: metadata.name,
      uid: metadata.uid,
      deleted: metadata.deletionTimestamp,
    }));
  };

  step('an install that has failed recovers by itself, and loses no claim and no CRD', async () => {
    project.synth(withRootSecret('root'));
    const revision = await project.push();
    cluster = await project.newCluster();
    await cluster.installFlux();
    await make('kube-system', 'pull', { '.dockerconfigjson': '{}' });
    await cluster.shell('kubectl apply --server-side -f dist/prod/bootstrap/', project.folder);

    const waiting = ['kube-system/minio waits', 'cert-manager/cert-manager-startupapicheck waits'];
    await cluster.until(async () => waiting.filter((one) => !cluster.standIns.waiting.join().includes(one)));
    const first = await stored();
    expect(first.map(({ name }) => name)).toEqual(expect.arrayContaining(['minio', 'certificates.cert-manager.io']));
    await failed('installFailures', 2, ['minio', 'kube-system'], ['cert-manager', 'cert-manager']);

    expect(await cluster.failures()).toContainEqual(expect.stringMatching(/^minio: InstallFailed/));

    await makeRoot();
    for (const { namespace, name } of project.inventory('prod').secrets) {
      if (name === 'pull') await make(namespace, name, { '.dockerconfigjson': '{}' });
    }
    await cluster.reconciled(project.units('prod'), revision);
    expect(await stored()).toEqual(first);
  });

  step('so does an upgrade, however often it has failed', async () => {
    const first = await stored();
    project.synth(withRootSecret('another-root'));
    const revision = await project.push();
    await failed('upgradeFailures', 4, ['minio', 'kube-system']);
    await makeRoot();
    await cluster.reconciled(project.units('prod'), revision);
    expect(JSON.stringify((await cluster.api.find('apps/v1', 'Deployment', 'minio', 'kube-system')).spec)).toContain(
      'another-root',
    );
    expect(await stored()).toEqual(first);
  });
});
