import type { ClusterChart } from '../../../lib/cluster/cluster-chart';
import type { ClusterChartProps } from '../../../lib/cluster/props';
import { type SynthesizedCluster, synthCluster } from '../../../lib/testing';
import { factProblems, imageProblems, sizeProblems } from './chart-facts';
import { expectInstalls } from './install';
import { API_SERVER, needs } from './needs';
import { type PlacementExceptions, placementProblems, pullSecretProblems } from './pods';
import { expectVerified, render } from './render';
import { lacksOutline, unknownValueKeys } from './value-keys';

const PLACEMENT = {
  nodeSelector: { 'example.com/pool': 'infra' },
  tolerations: [{ key: 'example.com/infra', operator: 'Equal', value: 'yes', effect: 'NoSchedule' }],
} as const;
const MIRROR = { registry: 'mirror.example.com/cache', imagePullSecret: 'mirror-login' };

export interface ConformsOptions extends PlacementExceptions {
  add?: (chart: ClusterChart) => void;
  /** `false` leaves out the API server, which is the slow part. */
  install?: boolean;
}

/** The whole charts that a cluster takes from repositories, for `needs({ charts })`. */
export function chartsOf(cluster: SynthesizedCluster): { name: string; version?: string }[] {
  return cluster.inventory.releases
    .filter(({ repository }) => repository)
    .map(({ chart, version }) => ({ name: chart, version }));
}

/** The tests that every configuration must pass. The props leave placement and the mirror unset: a second synth adds them. */
export function conforms(name: string, props: ClusterChartProps, options: ConformsOptions = {}): void {
  describe(name, () => {
    const plain = synthCluster(props, options.add);
    const moved = synthCluster({ ...props, common: { ...props.common, ...PLACEMENT, ...MIRROR } }, options.add);
    const withCharts = needs({ charts: chartsOf(plain) });

    needs({ data: true }).test("every value key is in the chart's outline", () => {
      expect([...new Set([plain, moved].flatMap(unknownValueKeys))]).toEqual([]);
    });
    for (const chart of new Set(
      chartsOf(plain)
        .filter(lacksOutline)
        .map((one) => one.name),
    )) {
      test.skip(`every value key is in the chart's outline [absent: an outline of ${chart}]`, () => {});
    }
    withCharts.test('flotilla verify is clean', () => expectVerified(plain));
    withCharts.test('flotilla verify is clean with a mirror and a placement', () => expectVerified(moved));
    withCharts.test('the chart facts are true', async () => {
      const rendered = await render(plain);
      const images = imageProblems(plain, rendered, await render(moved));
      expect([...factProblems(plain, rendered), ...images, ...(await sizeProblems(plain))]).toEqual([]);
    });
    withCharts.test('every pod is placed, and has the pull Secret', async () => {
      const rendered = await render(moved);
      expect([
        ...placementProblems(rendered, PLACEMENT, options),
        ...pullSecretProblems(rendered, MIRROR.imagePullSecret),
      ]).toEqual([]);
    });
    if (options.install === false) return;
    needs({ data: true, programs: [...API_SERVER, 'helm', 'kustomize'] }).test(
      'an API server accepts it unit by unit',
      () => expectInstalls(moved),
    );
  });
}
