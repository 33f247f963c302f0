import { type ChartFacts, instance, openOn, type RepositoryChart, type Traffic } from '../../addon';
import { MONITORING_NAMESPACE, PROMETHEUS_COMMUNITY, PROMETHEUS_HOST } from '../kube-prometheus-stack/chart';
import { podPort, recorded } from '../recorded';

export const ADAPTER = 'prometheus-adapter';
export const ADAPTER_CHART: RepositoryChart = { repository: PROMETHEUS_COMMUNITY, name: ADAPTER, version: '5.3.0' };

export const RESOURCE_METRICS_API = 'metrics.k8s.io';

export interface AdapterApis {
  /** CPU and memory. */
  readonly resource: boolean;
  /** Custom and external metrics. */
  readonly enhanced: boolean;
}

export function adapterFacts({ resource, enhanced }: AdapterApis): ChartFacts {
  const some = (resourceNames: string[], enhancedNames: string[]): string[] => [
    ...(resource ? resourceNames : []),
    ...(enhanced ? enhancedNames : []),
  ];
  const prefixed = (names: string[]): string[] => names.map((name) => `${ADAPTER}-${name}`);
  const provides = some([RESOURCE_METRICS_API], ['custom.metrics.k8s.io', 'external.metrics.k8s.io']);
  return recorded(ADAPTER_CHART, {
    provides,
    renders: {
      APIService: provides.map((api) => `v1beta1.${api}`),
      ClusterRole: prefixed(['resource-reader', ...some(['metrics'], ['server-resources', 'external-metrics'])]),
      ClusterRoleBinding: prefixed([
        'resource-reader',
        'system-auth-delegator',
        ...some(['hpa-controller-metrics'], ['hpa-controller', 'hpa-controller-external-metrics']),
      ]),
      ConfigMap: [ADAPTER],
      Deployment: [ADAPTER],
      RoleBinding: prefixed(['auth-reader']),
      Service: [ADAPTER],
      ServiceAccount: [ADAPTER],
    },
    aliases: [{ kind: 'ConfigMap', name: ADAPTER, kfdName: 'adapter-config' }],
    images: [{ image: 'registry.k8s.io/prometheus-adapter/prometheus-adapter', repositoryKeys: ['image.repository'] }],
    pullSecretValues: (name) => ({ image: { pullSecrets: [name] } }),
  });
}

export function adapterTraffic(): Traffic[] {
  return [
    {
      name: ADAPTER,
      namespace: MONITORING_NAMESPACE,
      labels: instance(ADAPTER),
      listens: [openOn(podPort(ADAPTER_CHART, ADAPTER))],
      reaches: 'api-server',
      calls: [`http://${PROMETHEUS_HOST}`],
    },
  ];
}
