import { ClusterChart } from '../../../lib';
import { backup } from '../../support/plugins';
import { type Cluster, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

const s3 = {
  bucket: 'metrics',
  endpoint: 's3.example.com',
  credentials: { accessKey: 'key-0123', secretKey: 'key-4567' },
};
const thanos = { objectStoreConfig: { secretName: 'thanos-objstore', s3 } };
const exporters = { nodeExporter: { enabled: true }, kubeStateMetrics: { enabled: true } };
const [before, after] = [true, false].map(
  (kuratorVersions): Build =>
    (app) =>
      new ClusterChart(app, 'prod', {
        plugins: {
          metric: { thanos, prometheus: exporters, kuratorVersions },
          grafana: { kuratorVersions },
          policy: { kyverno: { podSecurity: {} }, kuratorVersions },
          backup: backup({}, { kuratorVersions }),
        },
      }),
);

/** What holds data or an address. */
const KEPT = [
  ['v1', 'PersistentVolumeClaim', 'grafana', 'fleet-hub'],
  ['v1', 'Service', 'grafana', 'fleet-hub'],
  ['v1', 'Service', 'thanos-query', 'fleet-hub'],
  ['velero.io/v1', 'BackupStorageLocation', 'default', 'velero'],
] as const;

withRealFlux("the real Flux, moving from Kurator's charts to maintained ones", [before, after], (project, step) => {
  let cluster: Cluster;
  const ids = () =>
    Promise.all(
      KEPT.map(
        async ([api, kind, name, namespace]) => (await cluster.api.find(api, kind, name, namespace)).metadata.uid,
      ),
    );

  step("installs Kurator's", async () => {
    project.synth(before);
    await project.secrets('generate');
    project.saveSecret('prod', 'velero', 'backup-keys', { 'access-key': 'a', 'secret-key': 'b' });
    cluster = await project.newCluster();
    const revision = await project.push();
    await cluster.installFlux();
    await cluster.shell(
      `kubectl apply --server-side -f dist/prod/bootstrap/namespaces.yaml
       kubectl apply --server-side -R -f dist.secrets/prod
       kubectl apply --server-side -f dist/prod/bootstrap/`,
      project.folder,
    );
    await cluster.reconciled(project.units('prod'), revision);
  });

  step("moves every release, and Grafana's volume and the hub's Services stay", async () => {
    const old = await ids();
    project.synth(after);
    // The steps of docs/plugins/policy.md.
    const suspend = (on: boolean) =>
      `kubectl -n kyverno patch helmrelease kyverno --field-manager=flux --type=merge -p '{"spec":{"suspend":${on}}}'`;
    await cluster.shell(suspend(true), project.folder);
    const revision = await project.push();
    const { version } = project.inventory('prod').releases.find(({ name }) => name === 'kyverno')!;
    await cluster.until(async () => {
      const { spec } = await cluster.api.find(...RELEASE, 'kyverno', 'kyverno');
      return spec.chart.spec.version === version ? [] : ["Kyverno's new version"];
    });
    await cluster.shell(
      `kubectl delete crd cleanuppolicies.kyverno.io clustercleanuppolicies.kyverno.io policyexceptions.kyverno.io
       ${suspend(false)}`,
      project.folder,
    );
    await cluster.reconciled(project.units('prod'), revision);
    expect(await ids()).toEqual(old);
    const { containers, volumes } = (await cluster.api.find('apps/v1', 'Deployment', 'grafana', 'fleet-hub')).spec
      .template.spec;
    const { name } = volumes.find(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName === 'grafana');
    expect(containers[0].image).toContain('grafana/grafana');
    // Under either chart the database is at the top of the volume.
    const { value: data } = containers[0].env.find((one) => one.name === 'GF_PATHS_DATA');
    expect(containers[0].volumeMounts).toContainEqual({ name, mountPath: data.replace(/\/$/, '') });
  });
});
