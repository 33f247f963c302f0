import { ClusterChart } from '../../../lib';
import type { Cluster } from './cluster';
import { type Build, withRealFlux } from './project';

function modules(clusterRole: string, etcdBackup: object): Build {
  return (app) =>
    new ClusterChart(app, 'prod', {
      kubernetesVersion: '1.34',
      common: { apiServerAddress: 'api.example.com' },
      modules: {
        aws: { region: 'eu-west-1' },
        auth: {
          provider: { type: 'none' },
          baseDomain: 'example.com',
          dex: { connectors: [{ type: 'mockCallback', id: 'mock', name: 'Mock' }] },
          oidcKubernetesAuth: { enabled: true, clientID: 'kubectl' },
        },
        dr: { type: 'eks', velero: { eks: { bucketName: 'backups', region: 'eu-west-1' } }, etcdBackup },
        utilities: { headlamp: { type: 'token-auth', clusterRole } },
      },
    });
}

// With no such class the claim stays pending, as one does that waits for its first pod.
const before = modules('view', { type: 'pvc', pvc: { storageClass: 'late' } });
const after = modules('edit', { type: 'none' });

withRealFlux(
  "the real Flux, with the aws module, etcd backups, Headlamp and kubectl's login",
  [before, after],
  (project, step) => {
    let cluster: Cluster;
    const claim = () => cluster.api.find('v1', 'PersistentVolumeClaim', 'etcd-backup-pvc-storage', 'kube-system');

    step('one push takes an empty cluster to Ready, though the claim for snapshots is pending', async () => {
      project.synth(before);
      await project.makeKey('prod');
      await project.secrets('generate');
      await project.secrets('seal');
      project.synth(before);
      const revision = await project.push();
      cluster = await project.newCluster();
      await cluster.shell('kubectl create namespace flux-system', project.folder);
      await cluster.installFlux();
      await cluster.shell(
        `kubectl -n flux-system create secret generic sops-age --from-file=age.agekey=prod.agekey
       kubectl apply --server-side -f dist/prod/bootstrap/`,
        project.folder,
      );
      await cluster.reconciled(project.units('prod'), revision);
      expect(await cluster.failures()).toEqual([]);
      expect((await claim()).status.phase).toBe('Pending');
    });

    step(
      'the next gives Headlamp another role in place of its first, and stops the backups but keeps their volume',
      async () => {
        const { uid } = (await claim()).metadata;
        project.synth(after);
        await cluster.reconciled(project.units('prod'), await project.push());
        const bindings = await cluster.api.list('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding');
        const ofHeadlamp = bindings.filter(({ subjects }) => subjects?.some(({ name }) => name === 'headlamp'));
        expect(ofHeadlamp.map(({ roleRef }) => roleRef.name)).toEqual(['edit']);
        expect((await claim()).metadata).toEqual(expect.not.objectContaining({ deletionTimestamp: expect.anything() }));
        expect((await claim()).metadata.uid).toBe(uid);
        expect(await cluster.api.list('batch/v1', 'CronJob')).toEqual([]);
      },
    );
  },
);
