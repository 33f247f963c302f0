import { selects } from '../../../lib/kernel/selectors';
import type { Rendered } from '../support/render';

const metaLabel = (key: string) => `__meta_kubernetes_pod_label_${key.replace(/\W/g, '_')}`;

/** The label `job` of every target. */
export function jobsOf(rendered: Rendered): string[] {
  const fixed = rendered.all('ScrapeConfig').flatMap(({ spec }) => spec.staticConfigs.map(({ labels }) => labels.job));
  return [...monitorJobsOf(rendered), ...fixed];
}

/** By the operator's rules: a Service's name or `jobLabel`, a PodMonitor's, then relabelings. */
function monitorJobsOf(rendered: Rendered): string[] {
  const pods = ['Deployment', 'DaemonSet', 'StatefulSet']
    .flatMap((kind) => rendered.all(kind))
    .map(({ metadata, spec }) => ({ metadata: { ...spec.template.metadata, namespace: metadata.namespace } }));
  return [...rendered.all('ServiceMonitor'), ...rendered.all('PodMonitor')].flatMap(({ kind, metadata, spec }) => {
    const namespaces = spec.namespaceSelector?.matchNames ?? [metadata.namespace];
    const targets = (kind === 'PodMonitor' ? pods : [...rendered.all('Service'), ...MADE_BY_OTHERS])
      .map((target) => target.metadata)
      .filter(({ namespace, labels }) => namespaces.includes(namespace) && selects(spec.selector, labels ?? {}));
    return targets.flatMap(({ name, labels }) =>
      (spec.endpoints ?? spec.podMetricsEndpoints).map(({ relabelings = [] }) => {
        const rule = relabelings.findLast(({ targetLabel }) => targetLabel === 'job');
        const source = Object.keys(labels).find((key) => metaLabel(key) === rule?.sourceLabels?.[0]);
        const own = kind === 'PodMonitor' ? `${metadata.namespace}/${metadata.name}` : name;
        return rule?.replacement.replace('$1', labels[source ?? '']) ?? labels[spec.jobLabel] ?? own;
      }),
    );
  });
}

/** The API server's own Service, and the one that the operator makes for the kubelets. */
const MADE_BY_OTHERS = [
  {
    metadata: { name: 'kubernetes', namespace: 'default', labels: { component: 'apiserver', provider: 'kubernetes' } },
  },
  { metadata: { namespace: 'kube-system', labels: { 'app.kubernetes.io/name': 'kubelet', 'k8s-app': 'kubelet' } } },
];

/** The matchers on `job` in some queries that fit none of the jobs. Grafana's variables stand for any text. */
export function unmatched(queries: readonly string[], jobs: readonly string[]): string[] {
  const matchers = queries.flatMap((query) => [...query.matchAll(/\bjob\s*(=~?)\s*"([^"]+)"/g)]);
  const missing = matchers.filter(([, , value]) => {
    const pattern = new RegExp(`^(?:${value.replace(/\$\{\w+(:\w+)?\}|\$\w+/g, '[^/]+')})$`);
    return !jobs.some((job) => pattern.test(job));
  });
  return [...new Set(missing.map(([, , value]) => value))].sort();
}
