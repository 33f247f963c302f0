import { panelQueriesIn, rulesIn, watchedClusters } from '../../support/alerting';
import { chartsOf, needs, render } from '../support';
import { jobsOf, unmatched } from './jobs';
import { evaluate, type Series } from './promtool';

/** Parts of Mimir and Loki that their charts' rules and dashboards know, and that we do not run. */
const NOT_INSTALLED = /\/(\(|\.\*-)*(ruler|alertmanager\||memcached|bloom|overrides-exporter)/;

const targets = (up: number, ...jobs: string[]): Series =>
  Object.fromEntries(jobs.map((job) => [`up{job="${job}",instance="a",metrics_path="/metrics"}`, up]));
const EVERYWHERE = targets(1, 'apiserver', 'kubelet', 'node-exporter', 'kube-state-metrics');
const CONTROL_PLANE = ['kube-scheduler', 'kube-controller-manager', 'kube-etcd', 'kube-proxy'];
const CONTROLLERS = {
  'haproxy_process_start_time_seconds{namespace="ingress-haproxy"}': 1,
  'nginx_ingress_controller_build_info{namespace="ingress-nginx"}': 1,
};

describe.each(watchedClusters().map((cluster, index) => [index + 1, cluster] as const))('cluster %i', (_, cluster) => {
  needs({ charts: chartsOf(cluster) }).test("each job that a rule or panel selects is a monitor's", async () => {
    const rendered = await render(cluster);
    const queries = [...rulesIn(rendered.objects).map(({ expr }) => String(expr)), ...panelQueriesIn(rendered.objects)];
    const jobs = jobsOf(rendered);
    expect(unmatched(['up{job="prometheus-operator"}'], jobs)).toEqual(['prometheus-operator']);
    expect(unmatched(queries, jobs).filter((job) => !NOT_INSTALLED.test(job))).toEqual([]);
  });

  needs({ charts: chartsOf(cluster), programs: ['promtool'] }).test(
    "the targets of a healthy kubeadm, k3s or managed cluster fire only the watchdog, with the charts' rules too",
    async () => {
      const alerts = rulesIn((await render(cluster)).objects).filter(({ alert }) => alert);
      const healthy = [
        // kubeadm, with its ports on loopback and with them open
        { ...targets(1, 'coredns'), ...targets(0, ...CONTROL_PLANE) },
        targets(1, 'coredns', ...CONTROL_PLANE),
        // k3s
        targets(1, 'coredns'),
        // managed, with kube-dns
        targets(0, 'coredns', 'kube-proxy'),
      ];
      const scenarios = [
        ...healthy.map((series) => ({ series: { ...EVERYWHERE, ...CONTROLLERS, ...series }, firing: ['Watchdog'] })),
        {
          series: { ...EVERYWHERE, ...CONTROLLERS, 'up{job="kube-scheduler"}': '1 then 0' },
          firing: ['Watchdog', 'TargetDown', 'ControlPlaneComponentDown'],
        },
      ];
      expect(evaluate(alerts, 65, scenarios)).toBe('passed');
    },
  );
});
