import type { ChartFacts, ChartImage, RepositoryChart } from '../../addon';

export const TIGERA_NAMESPACE = 'tigera-operator';
/** Where the operator runs Calico. */
export const CALICO_NAMESPACE = 'calico-system';

const VERSION = 'v3.32.1';
const REPOSITORY = 'https://docs.tigera.io/calico/charts';

export const CALICO_CRDS_CHART: RepositoryChart = {
  repository: REPOSITORY,
  name: 'crd.projectcalico.org.v1',
  version: VERSION,
};

export const TIGERA_CHART: RepositoryChart = { repository: REPOSITORY, name: 'tigera-operator', version: VERSION };

const CRDS = {
  'crd.projectcalico.org': [
    'bgpconfigurations',
    'bgpfilters',
    'bgppeers',
    'blockaffinities',
    'caliconodestatuses',
    'clusterinformations',
    'felixconfigurations',
    'globalnetworkpolicies',
    'globalnetworksets',
    'hostendpoints',
    'ipamblocks',
    'ipamconfigs',
    'ipamhandles',
    'ippools',
    'ipreservations',
    'kubecontrollersconfigurations',
    'networkpolicies',
    'networksets',
    'stagedglobalnetworkpolicies',
    'stagedkubernetesnetworkpolicies',
    'stagednetworkpolicies',
    'tiers',
  ],
  'operator.tigera.io': [
    'apiservers',
    'gatewayapis',
    'goldmanes',
    'imagesets',
    'installations',
    'istios',
    'managementclusterconnections',
    'tigerastatuses',
    'whiskers',
  ],
  'policy.networking.k8s.io': ['clusternetworkpolicies'],
};

export const CALICO_CRDS_FACTS: ChartFacts = {
  // One CRD validates with the CEL function isCIDR.
  minKubernetes: '1.31',
  provides: Object.keys(CRDS),
  templatesCrds: true,
  renders: {
    CustomResourceDefinition: Object.entries(CRDS).flatMap(([group, names]) => names.map((one) => `${one}.${group}`)),
  },
};

/** An image that the operator starts. */
function calicoImage(name: string): ChartImage {
  return {
    image: `quay.io/calico/${name}:${VERSION}`,
    byOperator: 'chart-version',
    values: ({ registry }) => ({ installation: { registry: `${registry}/` } }),
  };
}

export function tigeraFacts(whisker: boolean): ChartFacts {
  const flowImages = whisker ? ['goldmane', 'whisker', 'whisker-backend'] : [];
  return {
    needs: ['operator.tigera.io'],
    renders: {
      APIServer: ['default'],
      ClusterRole: ['tigera-operator', 'tigera-operator-secrets'],
      ClusterRoleBinding: ['tigera-operator'],
      Deployment: ['tigera-operator'],
      Installation: ['default'],
      RoleBinding: ['tigera-operator-secrets'],
      ServiceAccount: ['tigera-operator'],
      ...(whisker && { Goldmane: ['default'], Whisker: ['default'] }),
    },
    images: [
      { image: 'quay.io/tigera/operator:v1.42.3', registryKeys: ['tigeraOperator.registry'] },
      ...['apiserver', 'cni', 'kube-controllers', 'node', 'pod2daemon-flexvol', 'typha', ...flowImages].map(
        calicoImage,
      ),
    ],
    nodeSelectorKeys: [
      'nodeSelector',
      'installation.controlPlaneNodeSelector',
      'installation.typhaDeployment.spec.template.spec.nodeSelector',
    ],
    pullSecretValues: (name) => ({ installation: { imagePullSecrets: [{ name }] } }),
  };
}
