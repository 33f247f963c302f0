import { type ChartFacts, type ChartImage, nest, type RepositoryChart } from '../../addon';

export const CILIUM_NAMESPACE = 'kube-system';

export const CILIUM_CHART: RepositoryChart = {
  repository: 'https://helm.cilium.io',
  name: 'cilium',
  version: '1.20.0',
};

/** A mirror is filled by tag, and a copy of one platform has another digest than the one that the chart pins. */
function image(key: string, name: string): ChartImage {
  return {
    image: `quay.io/cilium/${name}`,
    // The chart appends the suffix to the operator's name by itself.
    values: ({ repository }) => nest(key, { repository: repository.replace(/-generic$/, ''), useDigest: false }),
  };
}

const ROLES = [
  'cilium-config-agent',
  'cilium-operator-tlsinterception-secrets',
  'cilium-operator-ztunnel',
  'cilium-tlsinterception-secrets',
];

export const CILIUM_FACTS: ChartFacts = {
  minKubernetes: '1.21',
  renders: {
    ClusterRole: ['cilium', 'cilium-operator', 'hubble-ui'],
    ClusterRoleBinding: ['cilium', 'cilium-operator', 'hubble-ui'],
    ConfigMap: ['cilium-config', 'cilium-envoy-config', 'hubble-relay-config', 'hubble-ui-nginx'],
    DaemonSet: ['cilium', 'cilium-envoy'],
    Deployment: ['cilium-operator', 'hubble-relay', 'hubble-ui'],
    Namespace: ['cilium-secrets'],
    Role: ROLES,
    RoleBinding: ROLES,
    Secret: ['cilium-ca', 'hubble-relay-client-certs', 'hubble-server-certs'],
    Service: ['cilium-envoy', 'hubble-metrics', 'hubble-peer', 'hubble-relay', 'hubble-relay-metrics', 'hubble-ui'],
    ServiceAccount: ['cilium', 'cilium-envoy', 'cilium-operator', 'hubble-relay', 'hubble-ui'],
  },
  images: [
    image('image', 'cilium:v1.20.0'),
    image('operator.image', 'operator-generic:v1.20.0'),
    image('envoy.image', 'cilium-envoy:v1.37.5-1782911245-7cffc778c923f68a77954a53b1a98d6b5353f004'),
    image('hubble.relay.image', 'hubble-relay:v1.20.0'),
    image('hubble.ui.frontend.image', 'hubble-ui:v0.13.5'),
    image('hubble.ui.backend.image', 'hubble-ui-backend:v0.13.5'),
  ],
  nodeSelectorKeys: ['operator.nodeSelector', 'hubble.relay.nodeSelector', 'hubble.ui.nodeSelector'],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
};
