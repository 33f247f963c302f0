import { synthCluster } from '../../lib/testing';
import { SWITCHES, withEverySwitch } from '../support/switches';
import { factProblems } from './support/chart-facts';
import { chartsOf, conforms } from './support/conforms';
import { needs } from './support/needs';
import { render } from './support/render';

conforms('every optional component switched off', withEverySwitch(...SWITCHES.map(([, modules]) => modules)), {
  perNode: ['cilium', 'cilium-envoy', 'cilium-metrics-proxy'],
  install: false,
});

const { test } = needs({ charts: chartsOf(synthCluster(withEverySwitch())) });

for (const [trace, modules] of SWITCHES) {
  test(`switched off, the charts render no object that matches ${trace}`, async () => {
    const cluster = synthCluster(withEverySwitch(modules));
    const rendered = await render(cluster);
    const names = rendered.objects
      .filter(({ kind }) => kind !== 'CustomResourceDefinition')
      .map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    expect(names.filter((name) => trace.test(name))).toEqual([]);
    expect(factProblems(cluster, rendered)).toEqual([]);
  });
}
