import { Unit } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { chart, expectFindings, object, rendered, shop } from './fixtures/shop';
import { needs, realCrd } from './support';

const withHelm = needs({ programs: ['helm', 'kustomize'] });

withHelm.test("a chart's objects are held to their schemas", () =>
  expectFindings(
    shop({ values: { resources: { limts: { cpu: 1 } } } }),
    /^error: .*Deployment shop\/shop \(of release shop\): .*resources.limts: unknown field.*"limits"/s,
  ),
);

withHelm.test('a chart that asks for a removed API is told no, as on the cluster', async () => {
  const on = (kubernetesVersion: string) => shop({ chart: chart('budget') }, [], { kubernetesVersion });
  const versionOn = async (version: string) =>
    (await rendered(on(version))).find('PodDisruptionBudget', 'budget').apiVersion;
  expect([await versionOn('1.24'), await versionOn('1.34')]).toEqual(['policy/v1beta1', 'policy/v1']);
  await expectFindings(on('1.34'));
});

needs({ data: true }).test('a PrometheusRule with "gruops" fails against the real CRD', async () => {
  const crd = await realCrd('monitoring.coreos.com/PrometheusRule');
  const rule = {
    ...object('monitoring.coreos.com/v1', 'PrometheusRule', 'a', { spec: { gruops: [] } }),
    metadata: { name: 'a', namespace: 'default' },
  };
  await expectFindings(
    synthCluster({}, (scope) => new Unit(scope, 'rules').add(crd, rule)),
    /^error: .*spec.gruops: unknown field.*"groups"/s,
  );
});
