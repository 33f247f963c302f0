import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClusterChart, type ClusterChartProps } from '../../../lib';
import { synthApp } from '../../../lib/testing';
import { INFRA, ISSUER, ingress, sso } from '../../support/edge';
import type { Cluster } from '../flux/cluster';
import { type Build, inOneProject } from '../flux/project';
import { chartsOf } from '../support';
import {
  APPLICATION,
  applyBootstrap,
  findApplication,
  installArgoCd,
  isolated,
  pendingOf,
  refresh,
  TEAM_SETTINGS,
} from './argo';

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
        loadBalancer: { type: 'metallb', metallb: { pools: { lan: { addresses: ['192.0.2.0/28'] } } } },
        dns: { zones: { public: { type: 'route53', targets: ['192.0.2.1'], credentials: { workloadIdentity: {} } } } },
        ingress: ingress({
          certManager: { clusterIssuer: ISSUER, values: { securityContext: { seccompProfile: null } } },
        }),
        externalSecrets: {
          stores: { aws: { type: 'aws', region: 'eu-west-1', credentials: { workloadIdentity: {} } } },
        },
        aws: { region: 'eu-west-1' },
        utilities: { headlamp: { type: 'token-auth' } },
        auth: sso(),
        monitoring: {
          type: 'prometheus',
          grafana: { adminUser: { externalSecret: { store: 'aws', key: 'prod/grafana' } } },
        },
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
const charts = [before, after].flatMap((build) => synthApp(build).flatMap(chartsOf));

isolated(__filename, 'the real Argo CD, with every module on', { charts }, () =>
  inOneProject(charts, (project, step) => {
    let cluster: Cluster;
    let revision: string;
    let retried: any[];
    const synth = (build: Build) => {
      project.synth(build, { delivery: 'argo-cd', gitUrl: `http://${project.mirror.host}/fleet.git` });
      // So that on a slow machine no wave is given up.
      const folder = join(project.folder, 'dist/prod/applications');
      for (const path of readdirSync(folder).map((name) => join(folder, name))) {
        writeFileSync(path, readFileSync(path, 'utf8').replace(/(flotilla\/timeout): .*/, '$1: "3600"'));
      }
    };
    const applySecrets = () =>
      cluster.shell(
        `kubectl apply --server-side -f dist/prod/bootstrap/namespaces.yaml
         kubectl apply --server-side -f dist.secrets/prod/`,
        project.folder,
      );
    const deployment = (name: string, namespace: string) => cluster.api.find('apps/v1', 'Deployment', name, namespace);
    const secrets = async () =>
      Object.fromEntries((await cluster.api.list('v1', 'Secret')).map(({ metadata, data }) => [metadata.uid, data]));
    const syncs = async () =>
      Object.fromEntries(
        (await cluster.api.list(...APPLICATION)).map(({ metadata, status }) => [
          metadata.name,
          status.operationState?.startedAt,
        ]),
      );

    step('one push takes an empty cluster to Synced and Healthy, and Argo CD adopts the network', async () => {
      synth(before);
      await project.secrets('generate');
      project.saveSecret('prod', 'kube-system', 'ldap', { bindPW: 'a/b@c: #1xyz' });
      revision = await project.push();
      cluster = await project.newCluster();
      await applySecrets();
      await cluster.shell('sh dist/prod/bootstrap/network/install.sh', project.folder);
      const operator = await deployment('cilium-operator', 'kube-system');
      const authority = await cluster.api.find('v1', 'Secret', 'cilium-ca', 'kube-system');
      cluster.standIns.nodeLabels.pool = 'infra';
      await installArgoCd(cluster, '3m');
      await applyBootstrap(project, cluster);
      await cluster.until(pendingOf(project, cluster, revision));

      retried = (await cluster.api.list(...APPLICATION)).filter(({ status }) => status.operationState.retryCount);
      expect(await deployment('cilium-operator', 'kube-system')).toMatchObject({
        metadata: { uid: operator.metadata.uid },
        spec: { template: { spec: { nodeSelector: INFRA.nodeSelector } } },
      });
      expect((await cluster.api.get(authority)).data).toEqual(authority.data);
    });

    step("a patch, a null value and a large CRD arrive, and the team's own settings stay", async () => {
      const { spec } = await deployment('cert-manager', 'cert-manager');
      expect(spec.revisionHistoryLimit).toBe(7);
      expect(spec.template.spec.securityContext).toEqual({ runAsNonRoot: true });
      const crd = await cluster.api.find(
        'apiextensions.k8s.io/v1',
        'CustomResourceDefinition',
        'prometheuses.monitoring.coreos.com',
      );
      expect(JSON.stringify(crd.spec).length).toBeGreaterThan(262_144);
      expect((await cluster.api.find('v1', 'ConfigMap', 'argocd-cm', 'argocd')).data).toMatchObject(TEAM_SETTINGS);
    });

    step('when every chart is rendered again, it stays so with no sync and no new Secret', async () => {
      const then = [await syncs(), await secrets()];
      await refresh(cluster, 'hard');
      await cluster.until(pendingOf(project, cluster, revision));
      expect([await syncs(), await secrets()]).toEqual(then);
    });

    step('after logging changes to loki, OpenSearch still runs, and its dashboards are gone', async () => {
      const stored = async () =>
        [
          ...(await cluster.api.list('apps/v1', 'StatefulSet')),
          ...(await cluster.api.list('v1', 'PersistentVolumeClaim')),
        ]
          .filter(({ metadata }) => metadata.name.includes('opensearch'))
          .map(({ kind, metadata }) => [kind, metadata.uid, metadata.deletionTimestamp]);
      const [then, authority] = [await stored(), await cluster.api.find('v1', 'Secret', 'cilium-ca', 'kube-system')];
      expect(then).toHaveLength(2);
      expect(await deployment('opensearch-dashboards', 'logging')).toBeDefined();
      synth(after);
      await project.secrets('generate');
      await applySecrets();
      const next = await project.push();
      await refresh(cluster);
      await cluster.until(pendingOf(project, cluster, next));

      expect(await findApplication(cluster, 'prod.loki-distributed.logging')).toBeDefined();
      expect(await deployment('opensearch-dashboards', 'logging')).toBeUndefined();
      expect(await stored()).toEqual(then);
      const { data } = await cluster.api.find('v1', 'ConfigMap', 'cilium-config', 'kube-system');
      expect(data).not.toHaveProperty('given-at-bootstrap');
      expect((await cluster.api.get(authority)).data).toEqual(authority.data);
    });

    step('the order was right, and not merely retried into place', async () => {
      expect(retried.map(({ metadata }) => metadata.name)).toEqual([]);
    });
  }),
);
