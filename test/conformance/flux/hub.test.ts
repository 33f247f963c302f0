import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Fleet } from '../../../lib';
import { ingress, LOGIN } from '../../support/edge';
import { backup } from '../../support/plugins';
import { type Cluster, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

const fleet: Build = (app) =>
  new Fleet(app, 'fleet', {
    driveFromHub: true,
    defaults: { kubernetesVersion: '1.34', modules: { networking: { type: 'calico' } } },
    hubProps: { common: { nodeSelector: { pool: 'infra' } } },
    clusters: [
      {
        name: 'edge',
        props: {
          modules: {
            ingress: ingress({ haproxy: undefined, nginx: { type: 'single' } }),
            auth: { provider: { type: 'basicAuth', basicAuth: LOGIN } },
            policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Enforce', installDefaultPolicies: true } },
          },
        },
      },
    ],
    plugins: { backup: backup({}, { chart: { version: '12.1.0' } }) },
  });

withRealFlux('the real Flux, driving a member from a hub, out of an OCI artifact', [fleet], (project, step) => {
  let hub: Cluster;
  let edge: Cluster;

  step("the member's releases are installed on the second API server, and none on the hub's", async () => {
    [hub, edge] = [await project.newCluster(), await project.newCluster()];
    const source = { ociUrl: `oci://${project.mirror.host}/fleet` };
    project.synth(fleet, source);
    await project.makeKey('hub');
    await project.secrets('generate');
    project.saveSecret('hub', 'fleet-hub', 'edge-kubeconfig', { value: readFileSync(edge.api.kubeconfig, 'utf8') });
    project.saveSecret('hub', 'fleet-hub', 'backup-keys', { 'access-key': 'AKIA1', 'secret-key': 'a/b+c=' });
    await project.secrets('seal');
    project.synth(fleet, source);
    await project.mirror.pushArtifact(join(project.folder, 'dist'));

    await hub.shell(
      `kubectl apply --server-side -f dist/hub/bootstrap/namespaces.yaml
       sh dist/hub/bootstrap/network/install.sh
       kubectl -n tigera-operator rollout status deployment/tigera-operator --timeout=3m`,
      project.folder,
    );
    hub.standIns.nodeLabels.pool = 'infra';
    await hub.installFlux();
    for (const { namespace, name } of project.inventory('hub').secrets.filter(({ bootstrap }) => bootstrap)) {
      await hub.shell(
        `kubectl -n ${namespace} create secret generic ${name} --from-file=age.agekey=hub.agekey`,
        project.folder,
      );
    }
    await hub.shell('kubectl apply --server-side -f dist/hub/bootstrap/', project.folder);
    await hub.reconciled(project.units('hub'), 'latest@');

    const installed = async ({ api }: Cluster) => {
      const records = (await api.list('v1', 'Secret')).filter(({ metadata }) => metadata.labels?.status === 'deployed');
      return records.map(({ metadata }) => `${metadata.namespace}/${metadata.labels.name}`).sort();
    };
    const driven = project
      .inventory('hub')
      .releases.flatMap(({ member, releaseName }) => (member ? `${member.namespace}/${releaseName}` : []));
    expect(driven).toEqual(
      expect.arrayContaining(['velero/velero', 'kyverno/kyverno', 'tigera-operator/tigera-operator']),
    );
    expect(await installed(edge)).toEqual(driven.sort());
    expect(await installed(hub)).toEqual(['tigera-operator/calico-crds', 'tigera-operator/tigera-operator']);
    expect(await edge.api.list(...RELEASE)).toEqual([]);
  });

  step("sealed Secrets reach the member, directly and through a chart's values", async () => {
    const text = async (name: string, namespace: string, key: string) =>
      atob((await edge.api.find('v1', 'Secret', name, namespace)).data[key]);
    expect(await text('basic-auth', 'calico-system', 'auth')).toMatch(/^admin:\$2y\$/);
    expect(await text('velero-cloud-credentials', 'velero', 'cloud')).toContain('aws_secret_access_key=a/b+c=\n');
  });

  step("Flux has adopted the hub's Calico, and placed it", async () => {
    const { spec } = await hub.api.find('operator.tigera.io/v1', 'Installation', 'default');
    expect(spec.controlPlaneNodeSelector).toEqual({ pool: 'infra' });
    const { status } = await hub.api.find(...RELEASE, 'tigera-operator', 'tigera-operator');
    expect(status.history[0].version).toBe(2);
  });
});
