import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, type FleetAppProps, Release, Unit } from '../../../lib';
import { secretObject } from '../../../lib/kernel/secrets/secrets';
import { localChart } from '../../support/argo-cd';
import { crdOf } from '../../support/commits';
import type { Cluster } from '../flux/cluster';
import { type Build, inOneProject } from '../flux/project';
import { applyBootstrap, findApplication, installArgoCd, isolated, pendingOf, refresh } from './argo';

const pod = (rest = '') =>
  `{ metadata: { labels: { app: shop } }, spec: { containers: [{ name: a, image: "a:1" }], ${rest} } }`;
const job = (name: string, hook: string) => `apiVersion: batch/v1
kind: Job
metadata: { name: ${name}, annotations: { helm.sh/hook: "${hook}" } }
spec: { template: ${pod('restartPolicy: Never')} }`;

const SHOP = localChart(
  'shop',
  [
    `apiVersion: apps/v1
kind: DaemonSet
metadata: { name: shop }
spec:
  selector: { matchLabels: { app: shop } }
  template: ${pod('volumes: [{ name: login, secret: { secretName: "{{ .Values.secret }}" } }]')}`,
    `apiVersion: v1
kind: Secret
metadata: { name: shop }
stringData: { password: "{{ randAlphaNum 20 }}", settings: "{{ .Values.settings }}" }`,
    `apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: shop, annotations: { helm.sh/hook: pre-install, helm.sh/hook-weight: "-5" } }
spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }`,
    job('seed', 'post-install,post-upgrade'),
    job('wipe', 'pre-delete'),
  ].join('\n---\n'),
);
/** Its ConfigMap changes with each render. */
const CLOCK = localChart(
  'clock',
  'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: clock }\ndata: { draw: "{{ randAlpha 9 }}" }',
);
const settings = (name: string): any => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, namespace: 'default' },
});

function shop(values?: object): Build {
  return (app) => {
    const chart = new ClusterChart(app, 'prod', {});
    new Release(new Unit(chart, 'clock'), 'clock', { namespace: 'default', chart: CLOCK });
    if (!values) return;
    new Release(new Unit(chart, 'shop'), 'shop', { namespace: 'default', chart: SHOP, values });
    new Unit(chart, 'front', { dependsOn: ['shop'] }).add(settings('front'));
  };
}

isolated(__filename, 'the real Argo CD, from commit to commit', {}, () =>
  inOneProject([], (project, step) => {
    let cluster: Cluster;
    const find = (kind: string, name: string, apiVersion = 'v1') => cluster.api.find(apiVersion, kind, name, 'default');
    const secret = (name: string) => cluster.api.apply(secretObject('default', name, undefined, { key: 'value' }));
    const synth = (build: Build, flags: FleetAppProps = { gitUrl: `http://${project.mirror.host}/fleet.git` }) =>
      project.synth(build, { delivery: 'argo-cd', ...flags });
    const commit = async (build: Build) => {
      synth(build);
      const revision = await project.push();
      await refresh(cluster);
      return pendingOf(project, cluster, revision);
    };
    const untilStuck = () =>
      cluster.until(async () => {
        const message = (await findApplication(cluster, 'prod.shop.default'))?.status?.operationState?.message ?? '';
        return /waiting for healthy state of .*DaemonSet/.test(message) ? [] : [message];
      });

    step('a unit that is stuck holds back those that wait for it, and not the commit that mends it', async () => {
      cluster = await project.newCluster();
      await installArgoCd(cluster);
      await secret('login');
      await commit(shop({ secret: 'misspelt', settings: 'one' }));
      await applyBootstrap(project, cluster);
      await untilStuck();
      expect(await findApplication(cluster, 'prod.front')).toBeUndefined();

      await cluster.until(await commit(shop({ secret: 'login', settings: 'one' })));
      expect(await find('Job', 'seed', 'batch/v1')).toBeDefined();
      expect(await find('ConfigMap', 'front')).toBeDefined();
    });

    step('a stuck upgrade is mended likewise', async () => {
      await commit(shop({ secret: 'misspelt', settings: 'one' }));
      await untilStuck();
      await cluster.until(await commit(shop({ secret: 'login', settings: 'one' })));
    });

    step(
      'a Secret may come late, a sync keeps what was drawn or stored, and other Applications are not rendered',
      async () => {
        const [{ data }, claim, clock, seed] = [
          await find('Secret', 'shop'),
          await find('PersistentVolumeClaim', 'shop'),
          await find('ConfigMap', 'clock'),
          await find('Job', 'seed', 'batch/v1'),
        ];
        const pending = await commit(shop({ secret: 'late', settings: 'two' }));
        await untilStuck();
        await secret('late');
        await cluster.until(pending);
        expect((await find('Secret', 'shop')).data).toEqual({ password: data.password, settings: btoa('two') });
        expect((await find('PersistentVolumeClaim', 'shop')).metadata.uid).toBe(claim.metadata.uid);
        expect((await find('Job', 'seed', 'batch/v1')).metadata.uid).not.toBe(seed.metadata.uid);
        expect((await find('ConfigMap', 'clock')).data).toEqual(clock.data);
      },
    );

    step(
      'a removed release is left running though a stray file keeps its folder, and its delete hook does not run',
      async () => {
        writeFileSync(join(project.folder, 'dist/prod/releases/shop.default/NOTES.txt'), 'mine');
        await cluster.until(await commit(shop()));
        expect(await find('DaemonSet', 'shop', 'apps/v1')).toBeDefined();
        expect(await find('Job', 'wipe', 'batch/v1')).toBeUndefined();
        expect(await find('ConfigMap', 'front')).toBeUndefined();
      },
    );

    step('a unit that has run out of retries is started again, and one that fails can be removed', async () => {
      const using =
        (group?: string): Build =>
        (app) => {
          const chart = new ClusterChart(app, 'prod', { apis: ['late.example.com', 'never.example.com'] });
          new Unit(chart, 'other').add(settings('other'));
          const thing = {
            apiVersion: `${group}.example.com/v1`,
            kind: 'Thing',
            metadata: { name: 'a', namespace: 'default' },
          };
          if (group)
            new Unit(chart, 'things', { holdsData: false, kustomization: { retryInterval: '1s' } }).add(
              thing,
              settings('things'),
            );
        };
      const untilSync = (holds: (state: any) => boolean) =>
        cluster.until(async () =>
          holds((await findApplication(cluster, 'prod.things'))?.status?.operationState ?? {}) ? [] : ['things'],
        );
      const pending = await commit(using('late'));
      await untilSync(({ retryCount }) => retryCount > 2);
      const { startedAt: first } = (await findApplication(cluster, 'prod.things')).status.operationState;
      await untilSync(({ startedAt }) => startedAt > first);
      await cluster.api.apply(crdOf('late.example.com'));
      await cluster.until(pending);

      await commit(using('never'));
      await untilSync(({ phase, retryCount }) => phase === 'Running' && retryCount > 0);
      await cluster.until(await commit(using()));
      expect(await find('ConfigMap', 'things')).toBeUndefined();
    });

    step(
      'a central Argo CD delivers from an artifact to two clusters, and goes on past a unit that stays stuck',
      async () => {
        const names = ['east', 'west'];
        const url = `oci://${project.mirror.host}/fleet`;
        const register = (name: string, type: string, text: Record<string, string>) => {
          const { metadata, ...rest } = secretObject('argocd', name, undefined, text);
          return cluster.api.apply({
            ...rest,
            metadata: { ...metadata, labels: { 'argocd.argoproj.io/secret-type': type } },
          });
        };
        synth(
          (app) => {
            for (const name of names) {
              const chart = new ClusterChart(app, name, {});
              const unit = new Unit(chart, 'shop', { kustomization: { timeout: '15s' } });
              new Release(unit, 'shop', {
                namespace: 'default',
                chart: SHOP,
                values: { secret: 'login', settings: name },
              });
              new Unit(chart, 'front', { dependsOn: ['shop'] }).add(settings(name));
            }
          },
          { ociUrl: url, argoCdCentral: true },
        );
        await project.mirror.pushArtifact(join(project.folder, 'dist'), 'application/vnd.oci.image.layer.v1.tar+gzip');
        await register('tree', 'repository', { url, type: 'oci', insecureOCIForceHttp: 'true' });
        for (const name of names) {
          const member = await project.newCluster();
          const { clusters, users } = JSON.parse(readFileSync(member.api.kubeconfig, 'utf8'));
          const { server, 'certificate-authority-data': caData } = clusters[0].cluster;
          const config = JSON.stringify({ bearerToken: users[0].user.token, tlsClientConfig: { caData } });
          if (name === 'west') await member.api.apply(secretObject('default', 'login', undefined, { key: 'value' }));
          await register(name, 'cluster', { name, server, config });
          await applyBootstrap(project, cluster, name);
          await cluster.until(async () => ((await member.api.find('v1', 'ConfigMap', name, 'default')) ? [] : [name]));
          expect((await member.api.find('v1', 'Secret', 'shop', 'default')).data.settings).toBe(btoa(name));
          expect(await find('ConfigMap', name)).toBeUndefined();
        }
      },
    );
  }),
);
