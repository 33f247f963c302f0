import { deepMerge, type HostPort, type JsonObject, type Placement, type Toleration } from '../../addon';

export const FELIX_METRICS_PORT = 9091;
export const DEFAULT_BLOCK_SIZE = 26;

export interface CalicoSettings {
  readonly placement: Placement;
  /** Absent for the range that the operator detects. */
  readonly podCidr?: string;
  readonly blockSize?: number;
  readonly whisker: boolean;
  /** The pod network is that of EKS. */
  readonly policyOnly: boolean;
  readonly nftables: boolean;
  /** The API server, on a cluster with no kube-proxy. */
  readonly directApi?: HostPort;
}

const EVERY_TAINT: readonly Toleration[] = [
  { operator: 'Exists', effect: 'NoSchedule' },
  { operator: 'Exists', effect: 'NoExecute' },
];

const POLICY_ONLY: JsonObject = { installation: { kubernetesProvider: 'EKS', cni: { type: 'AmazonVPC' } } };
const NFTABLES: JsonObject = { installation: { calicoNetwork: { linuxDataplane: 'Nftables' } } };

export function tigeraValues(settings: CalicoSettings): JsonObject {
  const { policyOnly, nftables, directApi } = settings;
  return deepMerge(
    basicValues(settings),
    policyOnly ? POLICY_ONLY : undefined,
    nftables ? NFTABLES : undefined,
    directApi && withoutKubeProxy(directApi),
  );
}

/** The cluster's DNS is a Service too, so the operator and calico-node look the API server up as their node does. */
function withoutKubeProxy({ host, port }: HostPort): JsonObject {
  return {
    kubernetesServiceEndpoint: { host, port: String(port) },
    dnsPolicy: 'Default',
    installation: {
      calicoNetwork: { linuxDataplane: 'BPF' },
      // On the host's network this means the node's DNS.
      calicoNodeDaemonSet: { spec: { template: { spec: { dnsPolicy: 'ClusterFirst' } } } },
    },
  };
}

function basicValues({ placement, podCidr, blockSize, whisker }: CalicoSettings): JsonObject {
  const { nodeSelector, tolerations } = placement;
  // No node is ready until Typha runs, and controlPlaneTolerations would replace the tolerations that let it.
  const typha = { nodeSelector, tolerations: [...EVERY_TAINT, ...(tolerations ?? [])] };
  const pool = { name: 'default-ipv4-ippool', cidr: podCidr, blockSize: blockSize ?? DEFAULT_BLOCK_SIZE };
  return {
    nodeSelector,
    installation: {
      controlPlaneNodeSelector: nodeSelector,
      controlPlaneTolerations: tolerations,
      typhaDeployment: (nodeSelector || tolerations) && { spec: { template: { spec: typha } } },
      calicoNetwork: podCidr === undefined ? undefined : { ipPools: [pool] },
    },
    // The Installation's own metrics ports listen on every address of a node. Only Felix can be told otherwise.
    defaultFelixConfiguration: {
      enabled: true,
      prometheusMetricsEnabled: true,
      prometheusMetricsHost: '127.0.0.1',
      prometheusMetricsPort: FELIX_METRICS_PORT,
    },
    goldmane: { enabled: whisker },
    whisker: { enabled: whisker },
  };
}
