import type { JsonObject, Placement, Toleration } from '../../addon';

export const FELIX_METRICS_PORT = 9091;
export const DEFAULT_BLOCK_SIZE = 26;

export interface CalicoSettings {
  readonly placement: Placement;
  /** Absent for the range that the operator detects. */
  readonly podCidr?: string;
  readonly blockSize?: number;
  readonly whisker: boolean;
}

const EVERY_TAINT: readonly Toleration[] = [
  { operator: 'Exists', effect: 'NoSchedule' },
  { operator: 'Exists', effect: 'NoExecute' },
];

export function tigeraValues({ placement, podCidr, blockSize, whisker }: CalicoSettings): JsonObject {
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
