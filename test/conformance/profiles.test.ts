import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isHook } from '../../lib/kernel/helm/hooks';
import { synthCluster } from '../../lib/testing';
import { CLUSTERS } from '../charts/clusters';
import { backup, METRIC } from '../support/plugins';
import { factProblems } from './support/chart-facts';
import { chartsOf } from './support/conforms';
import { expectInstalls } from './support/install';
import { API_SERVER, needs } from './support/needs';
import { expectVerified, render } from './support/render';
import { blockingBudgets, lacksRequests, totalsOf, unspread, workloadsOf } from './support/sizing';
import { unknownValueKeys } from './support/value-keys';

const PROFILES = ['small', 'standard', 'ha'] as const;
const PRIORITY = { priorityClassName: 'platform', priorityClassValue: 1000 };

/** Hooks whose charts have no value for their resources. No patch reaches a hook. */
const UNSIZED = [
  'tigera-operator-uninstall',
  'fleet-cleanup-clusterregistrations',
  'fleet-migrate-gitrepo-helm-url-regex',
];
/** Their chart has one affinity for all three. */
const UNSPREAD = ['fleet-controller', 'gitjob', 'helmops'];

/** With basic auth, so that the login proxies are among them. */
const withLogin = ({ auth: _, ...modules }: any) => ({ modules });
const exporters = { nodeExporter: { enabled: true }, kubeStateMetrics: { enabled: true } };
const member = {
  metric: { ...METRIC, role: 'member', prometheus: exporters },
  policy: { kyverno: {} },
  backup: backup(),
};
const ALL = { ...CLUSTERS, grafana: withLogin(CLUSTERS.grafana.modules), member: { plugins: member } };

for (const profile of PROFILES) {
  for (const [name, props] of Object.entries<any>(ALL)) {
    const cluster = synthCluster({ ...props, common: { ...props.common, profile, ...PRIORITY } });
    const charts = chartsOf(cluster);

    needs({ charts }).describe(`${profile}: ${name}`, () => {
      test('flotilla verify is clean, and the chart facts are true', async () => {
        await expectVerified(cluster);
        expect(factProblems(cluster, await render(cluster))).toEqual([]);
      });

      test('every container has requests, every workload a priority, and no budget blocks a drain', async () => {
        const rendered = await render(cluster);
        const workloads = workloadsOf(rendered).filter(({ owner }) => !UNSIZED.includes(owner.metadata.name));
        expect({
          unsized: workloads.filter(lacksRequests).map((one) => one.name),
          noPriority: workloads
            .filter(
              ({ owner, priorityClassName = '' }) => !isHook(owner) && !/^(platform$|system-)/.test(priorityClassName),
            )
            .map((one) => one.name),
          blocking: blockingBudgets(rendered),
          unspread: profile === 'ha' ? unspread(rendered).filter((one) => !UNSPREAD.includes(one)) : [],
        }).toEqual({ unsized: [], noPriority: [], blocking: [], unspread: [] });
      });
    });
    needs({ data: true }).test(`${profile}: ${name}: every value key is in the chart's outline`, () => {
      expect(unknownValueKeys(cluster)).toEqual([]);
    });
    needs({ charts, data: true, programs: API_SERVER }).test(`${profile}: ${name}: an API server accepts it`, () =>
      expectInstalls(cluster),
    );
  }
}

const measured = (profile: string) => synthCluster({ ...ALL.grafana, common: { profile } });

needs({ charts: chartsOf(measured('ha')) }).describe('the profiles', () => {
  test('have the totals that the docs give', async () => {
    const page = readFileSync(join(__dirname, '../../docs/sizing.md'), 'utf8').replace(/ +/g, ' ');
    const rows: string[] = [];
    for (const profile of PROFILES) {
      const { cpu, memory, storage, nodeCpu, nodeMemory } = totalsOf(await render(measured(profile)));
      rows.push(
        `| \`${profile}\` | ${cpu.toFixed(1)} | ${memory.toFixed(1)} GiB | ${storage} GiB | ${nodeCpu.toFixed(1)} | ${nodeMemory.toFixed(1)} GiB |`,
      );
    }
    expect(page.split('\n').filter((line) => line.endsWith('GiB |'))).toEqual(rows);
  });

  test('differ: small has one of everything, and ha has the nine autoscalers of KFD', async () => {
    const [small, ha] = [await render(measured('small')), await render(measured('ha'))];
    expect(workloadsOf(small).filter(({ replicas }) => Number(replicas) > 1)).toEqual([]);
    expect(ha.all('HorizontalPodAutoscaler')).toHaveLength(9);
  });
});
