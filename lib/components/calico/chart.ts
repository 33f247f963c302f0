import type { ChartFacts, ChartImage, RepositoryChart } from '../../addon';
import { objectsAndCrds, recorded } from '../recorded';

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

export const CALICO_CRDS_FACTS = recorded(CALICO_CRDS_CHART, {
  // One CRD validates with the CEL function isCIDR.
  minKubernetes: '1.31',
  renders: objectsAndCrds(CALICO_CRDS_CHART),
});

/** An image that the operator starts. */
function calicoImage(name: string): ChartImage {
  return {
    image: `quay.io/calico/${name}:${VERSION}`,
    byOperator: 'chart-version',
    values: ({ registry }) => ({ installation: { registry: `${registry}/` } }),
  };
}

export function tigeraFacts(whisker: boolean, directApi: boolean): ChartFacts {
  const flowImages = whisker ? ['goldmane', 'whisker', 'whisker-backend'] : [];
  return recorded(TIGERA_CHART, {
    needs: ['operator.tigera.io', 'crd.projectcalico.org'],
    renders: {
      APIServer: ['default'],
      ClusterRole: ['tigera-operator', 'tigera-operator-secrets'],
      ClusterRoleBinding: ['tigera-operator'],
      Deployment: ['tigera-operator'],
      FelixConfiguration: ['default'],
      Installation: ['default'],
      RoleBinding: ['tigera-operator-secrets'],
      ServiceAccount: ['tigera-operator'],
      ...(directApi && { ConfigMap: ['kubernetes-services-endpoint'] }),
      ...(whisker && { Goldmane: ['default'], Whisker: ['default'] }),
    },
    images: [
      { image: 'quay.io/tigera/operator', registryKeys: ['tigeraOperator.registry'] },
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
  });
}
