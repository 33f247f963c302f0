import { ClusterChart } from '../../../lib';
import { ingress } from '../../support/edge';
import { type Cluster, RELEASE } from './cluster';
import { type Build, withRealFlux } from './project';

const build: Build = (app) =>
  new ClusterChart(app, 'prod', {
    modules: {
      ingress: ingress({ haproxy: { type: 'none' } }),
      monitoring: { type: 'none' },
      policy: { type: 'gatekeeper', gatekeeper: { enforcementAction: 'deny', installDefaultPolicies: false } },
    },
  });

withRealFlux('the real Flux, with changes by hand', [build], (project, step) => {
  let cluster: Cluster;
  const deployment = (name: string, namespace = 'cert-manager') =>
    cluster.api.find('apps/v1', 'Deployment', name, namespace);
  const webhook = (name: string) =>
    cluster.api.find('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', name);
  /** Has every release looked at now, and gives the drift that Flux has found so far. */
  async function lookForDrift(token: string): Promise<string[]> {
    await cluster.shell(
      `kubectl annotate --overwrite helmrelease --all -A reconcile.fluxcd.io/requestedAt=${token}`,
      project.folder,
    );
    await cluster.until(async () =>
      (await cluster.api.list(...RELEASE))
        .filter(({ status }) => status.lastHandledReconcileAt !== token)
        .map(({ metadata }) => metadata.name),
    );
    const events = await cluster.api.list('v1', 'Event');
    return events.filter(({ reason }) => reason === 'DriftDetected').map(({ message }) => message);
  }

  step('what autoscalers and certificate injectors write is no drift', async () => {
    project.synth(build);
    await project.secrets('generate');
    const revision = await project.push();
    cluster = await project.newCluster();
    await cluster.installFlux();
    await cluster.shell('kubectl apply --server-side -f dist/prod/bootstrap/', project.folder);
    await cluster.reconciled(project.units('prod'), revision);

    await cluster.api.patch(await deployment('cert-manager-webhook'), { spec: { replicas: 4 } }, '/scale');
    for (const name of ['cert-manager-webhook', 'gatekeeper-validating-webhook-configuration']) {
      const configuration = await webhook(name);
      const webhooks = configuration.webhooks.map((one: any) => ({
        ...one,
        clientConfig: { ...one.clientConfig, caBundle: btoa('injected') },
        namespaceSelector: { matchExpressions: [{ key: 'control-plane', operator: 'DoesNotExist' }] },
      }));
      expect(await cluster.api.patch(configuration, { webhooks })).toBeUndefined();
    }
    expect(await lookForDrift('first')).toEqual([]);
  });

  step('a deleted Deployment and a changed image are restored, and the rest is left', async () => {
    const image = async () => (await deployment('cert-manager-webhook')).spec.template.spec.containers[0].image;
    const before = await image();
    await cluster.shell(
      `kubectl -n cert-manager delete deployment cert-manager
       kubectl -n cert-manager set image deployment/cert-manager-webhook '*=other:1'`,
      project.folder,
    );
    await lookForDrift('second');
    await cluster.until(async () =>
      (await deployment('cert-manager')) && (await image()) === before ? [] : ['the correction'],
    );
    expect((await deployment('cert-manager-webhook')).spec.replicas).toBe(4);
    expect((await webhook('cert-manager-webhook')).webhooks[0].clientConfig.caBundle).toBe(btoa('injected'));
  });
});
