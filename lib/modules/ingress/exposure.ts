import type { Construct } from 'constructs';
import { type ControllerRole, type Exposure, LOAD_BALANCER, type Reporter, type StringMap } from '../../addon';
import { DNS_ZONES } from '../../components/external-dns/chart';
import type { IngressServiceConfig } from './props';

const AWS = 'service.beta.kubernetes.io/aws-load-balancer';

/** A cloud's load balancer is public unless it is told otherwise, and each cloud ignores the others' annotations. */
const PRIVATE_IN_EVERY_CLOUD: StringMap = {
  [`${AWS}-internal`]: 'true',
  [`${AWS}-scheme`]: 'internal',
  'networking.gke.io/load-balancer-type': 'Internal',
  'service.beta.kubernetes.io/azure-load-balancer-internal': 'true',
};

/** A controller's Service, from the blocks that speak of it. The last wins. */
export function exposureOf(
  scope: Construct,
  role: ControllerRole,
  ...blocks: readonly (IngressServiceConfig | undefined)[]
): Exposure {
  const last = <Key extends keyof IngressServiceConfig>(key: Key): IngressServiceConfig[Key] =>
    blocks.findLast((block) => block?.[key] !== undefined)?.[key];
  const type = last('type') ?? 'NodePort';
  const proxyProtocol = last('proxyProtocol') ?? false;
  const annotations: StringMap = Object.assign(
    {},
    type === 'LoadBalancer' ? loadBalancerAnnotations(scope, role, proxyProtocol) : {},
    ...blocks.map((block) => block?.annotations),
  );
  return {
    type,
    proxyProtocol,
    annotations: Object.keys(annotations).length > 0 ? annotations : undefined,
    externalTrafficPolicy: type === 'ClusterIP' ? undefined : (last('externalTrafficPolicy') ?? 'Local'),
    loadBalancerSourceRanges: last('loadBalancerSourceRanges'),
  };
}

function loadBalancerAnnotations(scope: Construct, role: ControllerRole, proxyProtocol: boolean): StringMap {
  const provider = LOAD_BALANCER.use(scope)?.type;
  if (provider !== 'aws') return provider === undefined && role === 'internal' ? PRIVATE_IN_EVERY_CLOUD : {};
  return {
    [`${AWS}-type`]: 'external',
    [`${AWS}-nlb-target-type`]: 'instance',
    [`${AWS}-scheme`]: role === 'internal' ? 'internal' : 'internet-facing',
    ...(proxyProtocol && { [`${AWS}-proxy-protocol`]: '*' }),
  };
}

/** `report` is at the Service's block. `hasAddress` also counts a load balancer that chart values ask for. */
export function checkExposure(scope: Construct, exposure: Exposure, hasAddress: boolean, report: Reporter): void {
  if (hasAddress) return;
  if (exposure.loadBalancerSourceRanges) {
    report
      .at('loadBalancerSourceRanges')
      .error(`would keep nobody from a Service of the type ${exposure.type}`, 'set type to LoadBalancer');
  }
  const [zone] = Object.entries(DNS_ZONES.use(scope) ?? {}).find(([, { targets }]) => !targets) ?? [];
  if (zone === undefined) return;
  report
    .at('type')
    .error(
      `is ${exposure.type}, so the DNS zone ${zone} would get no address that clients can reach`,
      "set it to LoadBalancer, or give your own load balancer's address as the zone's targets",
    );
}
