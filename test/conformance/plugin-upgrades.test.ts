// The move from Kurator's charts to the maintained ones, once the gate has been passed.

import { isBuiltInGroup } from '../../lib/kernel/built-in-apis';
import { isHook } from '../../lib/kernel/helm/hooks';
import { describeObject, groupOf, identityOf, isCrd } from '../../lib/kernel/kubernetes';
import { synthCluster } from '../../lib/testing';
import { backup, METRIC } from '../support/plugins';
import { API_SERVER, chartsOf, needs, render, withApiServer } from './support';

const exporters = { nodeExporter: { enabled: true }, kubeStateMetrics: { enabled: true } };
const [before, after] = [true, false].map((kuratorVersions) =>
  synthCluster({
    plugins: {
      metric: { ...METRIC, prometheus: exporters, kuratorVersions },
      grafana: { kuratorVersions },
      policy: { kyverno: {}, kuratorVersions },
      backup: backup({}, { kuratorVersions }),
    },
  }),
);

needs({ charts: [before, after].flatMap(chartsOf), programs: API_SERVER }).describe('the maintained charts', () => {
  test("update the objects of Kurator's in place, as far as an API server is concerned", async () => {
    const [old, fresh] = (await Promise.all([render(before), render(after)])).map(({ objects }) =>
      objects.filter(
        (object) =>
          isBuiltInGroup(groupOf(object)) &&
          !groupOf(object).endsWith('.fluxcd.io') &&
          !isCrd(object) &&
          !isHook(object),
      ),
    );
    const kept = new Set(old.map(identityOf).filter((one) => fresh.map(identityOf).includes(one)));
    const shared = [...old, ...fresh].filter((object) => kept.has(identityOf(object)));
    expect(shared.map(describeObject)).toEqual(
      expect.arrayContaining([
        'Deployment fleet-hub/grafana',
        'PersistentVolumeClaim fleet-hub/grafana',
        'Service fleet-hub/thanos-query',
        'Service monitoring/prometheus-prometheus-thanos',
      ]),
    );
    await withApiServer(async (server) => {
      const objections = [];
      for (const object of shared.toSorted((a, b) => Number(b.kind === 'Namespace') - Number(a.kind === 'Namespace'))) {
        objections.push(await server.apply(object));
      }
      expect(objections.filter(Boolean)).toEqual([]);
    });
  });

  test("find Grafana's database where it was, at the top of the same volume", async () => {
    const rendered = await render(after);
    const { containers, volumes } = rendered.find('Deployment', 'grafana').spec.template.spec;
    const { name } = volumes.find(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName === 'grafana');
    const { value: mountPath } = containers[0].env.find((one) => one.name === 'GF_PATHS_DATA');
    expect(containers[0].volumeMounts).toContainEqual({ name, mountPath: mountPath.replace(/\/$/, '') });
  });
});
