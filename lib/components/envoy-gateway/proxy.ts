import type { Construct } from 'constructs';
import {
  type ControllerRole,
  type Exposure,
  type JsonObject,
  type KubernetesObject,
  type Placement,
  useImage,
  usePullSecrets,
} from '../../addon';
import { ENVOY_IMAGE, gatewayName, ENVOY_NAMESPACE as namespace, PORT_SHIFT } from './chart';

export const ENVOY_API = { group: 'gateway.envoyproxy.io', version: 'v1alpha1' };

const NODE_PORTS = {
  single: { http: 30180, https: 30543 },
  external: { http: 30180, https: 30543 },
  internal: { http: 32180, https: 32543 },
};

export interface ProxyOptions {
  readonly role: ControllerRole;
  readonly exposure: Exposure;
  readonly placement: Placement;
}

/** The settings from which Envoy Gateway makes a Gateway's DaemonSet and Service. */
export function envoyProxyOf(scope: Construct, options: ProxyOptions, tls: boolean): KubernetesObject {
  const { role, exposure, placement } = options;
  const name = gatewayName(role);
  const { proxyProtocol: _, ...service } = exposure;
  const { http, https } = NODE_PORTS[role];
  const ports = [servicePort('http', 80, http), ...(tls ? [servicePort('https', 443, https)] : [])];
  const patch = service.type === 'ClusterIP' ? undefined : { type: 'StrategicMerge', value: { spec: { ports } } };
  const kubernetes = {
    envoyDaemonSet: {
      name,
      pod: { ...placement, imagePullSecrets: usePullSecrets(scope, namespace) },
      container: { image: useImage(scope, ENVOY_IMAGE).reference },
    },
    envoyService: { name, ...service, patch },
  };
  return {
    apiVersion: `${ENVOY_API.group}/${ENVOY_API.version}`,
    kind: 'EnvoyProxy',
    metadata: { name, namespace },
    spec: { provider: { type: 'Kubernetes', kubernetes } },
  };
}

/** The whole port as Envoy Gateway writes it, since it leaves 443 out until a listener has its certificate. */
function servicePort(scheme: string, port: number, nodePort: number): JsonObject {
  return { name: `${scheme}-${port}`, protocol: 'TCP', port, targetPort: port + PORT_SHIFT, nodePort };
}
