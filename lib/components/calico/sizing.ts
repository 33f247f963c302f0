import type { Requests, Sizing } from '../../addon';

const POD = 'spec.template.spec';
const WHISKER = `whisker.whiskerDeployment.${POD}`;
const GOLDMANE = `goldmane.goldmaneDeployment.${POD}`;
const API_SERVER = `apiServer.apiServerDeployment.${POD}`;
const HELPER: Requests = ['10m', '32Mi'];

/** The operator's pods, by the path of each list of containers. It ignores a container that it does not run. */
const CONTAINERS: Readonly<Record<string, Readonly<Record<string, Requests>>>> = {
  [`installation.calicoNodeDaemonSet.${POD}.containers`]: { 'calico-node': ['100m', '128Mi'] },
  [`installation.calicoNodeDaemonSet.${POD}.initContainers`]: {
    'install-cni': HELPER,
    'flexvol-driver': HELPER,
    'ebpf-bootstrap': HELPER,
  },
  [`installation.csiNodeDriverDaemonSet.${POD}.containers`]: {
    'calico-csi': HELPER,
    'csi-node-driver-registrar': HELPER,
  },
  [`installation.typhaDeployment.${POD}.containers`]: { 'calico-typha': ['50m', '64Mi'] },
  [`installation.calicoKubeControllersDeployment.${POD}.containers`]: { 'calico-kube-controllers': ['20m', '64Mi'] },
  [`${API_SERVER}.containers`]: { 'calico-apiserver': ['20m', '64Mi'] },
  [`${GOLDMANE}.containers`]: { goldmane: ['20m', '64Mi'] },
  [`${WHISKER}.containers`]: { whisker: HELPER, 'whisker-backend': HELPER },
};

/** Requests alone: a throttled or killed agent takes its node off the network. */
export const CALICO_SIZING: Sizing = {
  name: 'tigera-operator',
  requests: { resources: ['50m', '128Mi'] },
  priority: ['priorityClassName', ...[API_SERVER, GOLDMANE, WHISKER].map((pod) => `${pod}.priorityClassName`)],
  defaults: ({ profile, resources, given }) => ({
    'installation.controlPlaneReplicas': profile === 'small' ? 1 : undefined,
    ...Object.fromEntries(
      Object.entries(CONTAINERS)
        // Ours would win over the older field.
        .filter(([path]) => !path.startsWith('installation.') || given('installation.componentResources') === undefined)
        .map(([path, containers]) => [
          path,
          Object.entries(containers).map(([name, requests]) => ({ name, resources: resources(...requests) })),
        ]),
    ),
  }),
};
