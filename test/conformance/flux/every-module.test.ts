import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ClusterChart, type ClusterChartProps } from '../../../lib';
import { INFRA, ISSUER, ingress, sso } from '../../support/edge';
import { type Cluster, isReady, KUSTOMIZATION, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

const OPENSEARCH = { type: 'opensearch', opensearch: { type: 'single' } } as const;
const LOKI = { type: 'loki', loki: { tsdbStartDate: '2024-11-20' } } as const;

function everyModule(logging: NonNullable<ClusterChartProps['modules']>['logging'], cilium = {}): Build {
  const patch = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'cert-manager', namespace: 'cert-manager' },
  };
  return (app) =>
    new ClusterChart(app, 'prod', {
      kubernetesVersion: '1.34',
      common: { ...INFRA, storageClass: 'standard' },
      modules: {
        networking: { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: 24, values: cilium } },
        ingress: ingress({
          certManager: { clusterIssuer: ISSUER, values: { securityContext: { seccompProfile: null } } },
        }),
        auth: sso(),
        monitoring: { type: 'mimir' },
        logging,
        tracing: { type: 'tempo' },
        policy: { type: 'gatekeeper', gatekeeper: { enforcementAction: 'deny', installDefaultPolicies: true } },
        dr: { type: 'on-premises', velero: {} },
      },
      customPatches: { patchesStrategicMerge: [{ ...patch, spec: { revisionHistoryLimit: 7 } }] },
    });
}

const before = everyModule(OPENSEARCH, { extraConfig: { 'given-at-bootstrap': 'yes' } });
const after = everyModule(LOKI);

withRealFlux('the real Flux, with every module on', [before, after], (project, step) => {
  let cluster: Cluster;
  let revision: string;
  const deployment = (name: string, namespace: string) => cluster.api.find('apps/v1', 'Deployment', name, namespace);

  step('bootstrap installs the network with no CRD, and with no node of the pool that it is placed on', async () => {
    project.synth(before);
    await project.makeKey('prod');
    await project.secrets('generate');
    project.saveSecret('prod', 'kube-system', 'ldap', { bindPW: 'a/b@c: #1xyz' });
    await project.secrets('seal');
    project.synth(before);
    revision = await project.push();

    cluster = await project.newCluster();
    await cluster.shell(
      `kubectl apply --server-side -f dist/prod/bootstrap/namespaces.yaml
       sh dist/prod/bootstrap/network/install.sh
       kubectl -n kube-system rollout status daemonset/cilium --timeout=3m
       kubectl -n kube-system rollout status deployment/cilium-operator --timeout=3m`,
      project.folder,
    );
    expect(await cluster.api.list('apiextensions.k8s.io/v1', 'CustomResourceDefinition')).toEqual([]);
  });

  step('one push takes it to every Kustomization and HelmRelease Ready, and Flux adopts the network', async () => {
    const operator = await deployment('cilium-operator', 'kube-system');
    const authority = await cluster.api.find('v1', 'Secret', 'cilium-ca', 'kube-system');
    cluster.standIns.nodeLabels.pool = 'infra';
    await cluster.installFlux();
    await cluster.shell(
      `kubectl -n flux-system create secret generic sops-age --from-file=age.agekey=prod.agekey
       kubectl apply --server-side -f dist/prod/bootstrap/`,
      project.folder,
    );
    await cluster.reconciled(project.units('prod'), revision);

    const releases = await cluster.api.list(...RELEASE);
    const names = (all: readonly any[]) => all.map(({ namespace, name }) => `${namespace}/${name}`).sort();
    expect(names(releases.map(({ metadata }) => metadata))).toEqual(names(project.inventory('prod').releases));
    // Each at its first attempt, so the order is right and not merely retried into place.
    expect(await cluster.failures()).toEqual([]);
    expect(await deployment('cilium-operator', 'kube-system')).toMatchObject({
      metadata: { uid: operator.metadata.uid },
      spec: { template: { spec: { nodeSelector: INFRA.nodeSelector } } },
    });
    expect((await cluster.api.get(authority)).data).toEqual(authority.data);
  });

  step('a custom patch, a null value and sealed Secrets arrive in the live objects', async () => {
    const { spec } = await deployment('cert-manager', 'cert-manager');
    expect(spec.revisionHistoryLimit).toBe(7);
    expect(spec.template.spec.securityContext).toEqual({ runAsNonRoot: true });
    const secret = (name: string, namespace: string) => cluster.api.find('v1', 'Secret', name, namespace);
    expect((await secret('ldap', 'kube-system')).data).toEqual({ bindPW: btoa('a/b@c: #1xyz') });
    const generated = readFileSync(join(project.folder, 'dist.secrets/prod/secret_pomerium_pomerium-env.yaml'), 'utf8');
    expect((await secret('pomerium-env', 'pomerium')).data).toEqual(parse(generated).data);
  });

  step(
    'after logging changes from opensearch to loki, OpenSearch, its claim and its namespace are still there',
    async () => {
      const { name, namespace, unit } = project.inventory('prod').releases.find(({ chart }) => chart === 'opensearch')!;
      const stored = async () => [
        await cluster.api.find('v1', 'Namespace', namespace),
        await cluster.api.find(...RELEASE, name, namespace),
        ...(await cluster.api.list('apps/v1', 'StatefulSet')).filter(({ metadata }) =>
          metadata.name.includes('opensearch'),
        ),
        ...(await cluster.api.list('v1', 'PersistentVolumeClaim')).filter(({ metadata }) =>
          metadata.name.includes('opensearch'),
        ),
      ];
      const lives = (objects: any[]) =>
        objects.map(({ kind, metadata }) => [kind, metadata.uid, metadata.deletionTimestamp]);
      const then = await stored();
      expect(then).toHaveLength(4);

      project.synth(after);
      await project.secrets('generate');
      await project.secrets('seal');
      project.synth(after);
      await cluster.reconciled(project.units('prod'), await project.push());

      const loki = project.inventory('prod').releases.find(({ chart }) => chart === 'loki')!;
      expect(await cluster.api.find(...KUSTOMIZATION, unit, 'flux-system')).toBeUndefined();
      expect(await cluster.api.find(...RELEASE, 'opensearch-dashboards', namespace)).toBeUndefined();
      expect(isReady(await cluster.api.find(...RELEASE, loki.name, loki.namespace))).toBe(true);
      expect(lives(await stored())).toEqual(lives(then));
    },
  );

  step('a value that bootstrap gave the network leaves the cluster when it leaves the tree', async () => {
    const { data } = await cluster.api.find('v1', 'ConfigMap', 'cilium-config', 'kube-system');
    expect(data).not.toHaveProperty('given-at-bootstrap');
  });
});
