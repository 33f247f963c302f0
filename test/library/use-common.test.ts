import { Testing } from 'cdk8s';
import { Deployment } from 'cdk8s-plus-28';
import { Release, Unit, useCommon } from '../../lib';
import { Addon } from '../../lib/addon';
import { synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const tolerations = [{ key: 'infra', operator: 'Exists' } as const];
const common = { registry: 'mirror.example.com', imagePullSecret: 'mirror', nodeSelector: { pool: 'a' }, tolerations };
const workload = (kind: string, name: string, pod = {}) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name, namespace: 'web' },
  spec: { template: { spec: { containers: [{ name: 'a', image: 'nginx:1.27' }], ...pod } } },
});
const deployment = (scope, name: string) => new Deployment(scope, name, { metadata: { name, namespace: 'web' } });

test('a cdk8s-plus workload takes the mirror, placement and pull Secret, and its neighbour does not', () => {
  const cluster = synthCluster({ common }, (chart) => {
    useCommon(deployment(chart, 'asks')).addContainer({ image: 'nginx:1.27' });
    deployment(chart, 'other').addContainer({ image: 'nginx:1.27' });
  });
  const podOf = (name: string) => cluster.find('Deployment', name).spec.template.spec;
  expect(podOf('asks')).toMatchObject({
    containers: [{ image: 'mirror.example.com/library/nginx:1.27' }],
    imagePullSecrets: [{ name: 'mirror' }],
    nodeSelector: { pool: 'a' },
    tolerations,
  });
  expect([podOf('other').containers[0].image, podOf('other').nodeSelector]).toEqual(['nginx:1.27', undefined]);
  expect(cluster.inventory.secrets).toMatchObject([{ namespace: 'web', name: 'mirror' }]);
  expect(cluster.inventory.images).toMatchObject([{ source: 'docker.io/library/nginx:1.27' }]);
});

test('a workload keeps its own node selector, and a DaemonSet gets none', () => {
  const own = { nodeSelector: { gpu: 'yes' }, imagePullSecrets: [{ name: 'own' }] };
  const cluster = synthCluster({ common }, (chart) =>
    useCommon(new Unit(chart, 'web').add(workload('Deployment', 'a', own), workload('DaemonSet', 'b'))),
  );
  const [a, b] = [cluster.find('Deployment', 'a'), cluster.find('DaemonSet', 'b')].map(
    ({ spec }) => spec.template.spec,
  );
  expect([a.nodeSelector, a.imagePullSecrets]).toEqual([{ gpu: 'yes' }, [{ name: 'own' }, { name: 'mirror' }]]);
  expect([b.nodeSelector, b.tolerations]).toEqual([undefined, tolerations]);
});

test('a release whose images are not listed warns that the mirror misses them', () => {
  const chart = { repository: 'https://charts.example.com', name: 'shop', version: '1.0.0' };
  const warningsWith = (images?: string[]) =>
    synthCluster({ common }, (scope) => useCommon(new Release(scope, 'shop', { namespace: 'web', chart }), { images }))
      .diagnostics;
  expect(warningsWith()).toMatchObject([{ message: "the mirror does not reach this chart's images" }]);
  expect(warningsWith(['nginx:1.27'])).toEqual([]);
});

describe('in a stock chart', () => {
  class Wrapper extends Addon {
    constructor(scope, build) {
      super(scope, 'wrapper');
      this.assemble({ key: 'wrapper', schema: { type: 'object' } }, { common }, () => useCommon(build(this)));
    }
  }

  test('it changes the objects of a unit', () => {
    const chart = Testing.chart();
    new Wrapper(chart, (scope) => new Unit(scope, 'web').add(workload('Deployment', 'a')));
    const { spec } = Testing.synth(chart).find(({ kind }) => kind === 'Deployment');
    expect(spec.template.spec.nodeSelector).toEqual({ pool: 'a' });
  });

  test('an object that it cannot change is an error', () => {
    const chart = Testing.chart();
    new Wrapper(chart, (scope) => new Deployment(scope, 'a', { containers: [{ image: 'nginx:1.27' }] }));
    expect(refusal(() => Testing.synth(chart))).toContain('cannot be changed in a stock Chart');
  });
});
