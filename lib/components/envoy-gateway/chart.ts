import {
  type ControllerRole,
  type GatewayParent,
  openOn,
  type RepositoryChart,
  type StringMap,
  scrapedOn,
  type Traffic,
  withRole,
} from '../../addon';
import { podPort, recorded } from '../recorded';

export const ENVOY_NAMESPACE = 'envoy-gateway-system';

export const ENVOY_GATEWAY_CHART: RepositoryChart = {
  repository: 'oci://docker.io/envoyproxy',
  name: 'gateway-helm',
  version: 'v1.9.0',
};

/** The one that this version of Envoy Gateway is made for. Raise it with the chart. */
export const ENVOY_IMAGE = 'docker.io/envoyproxy/envoy:distroless-v1.39.0';

export const ENVOY_GATEWAY_FACTS = recorded(ENVOY_GATEWAY_CHART, {
  minKubernetes: '1.33',
  packedSize: 760_000,
  images: ['gateway', 'ratelimit'].map((name) => ({
    image: `docker.io/envoyproxy/${name}`,
    registryKeys: ['global.imageRegistry'],
  })),
  pullSecretValues: (name) => ({ global: { imagePullSecrets: [{ name }] } }),
});

export const CONTROLLER_LABELS: StringMap = { 'control-plane': 'envoy-gateway' };
export const PROXY_LABELS: StringMap = { 'app.kubernetes.io/name': 'envoy' };

/** Envoy listens this far above a Gateway's privileged ports. */
export const PORT_SHIFT = 10_000;

/** Also the name of its GatewayClass, its Service, its unit, and the class by which a UI chooses it. */
export function gatewayName(role: ControllerRole): string {
  return withRole('gateway', role);
}

export function envoyParent(name: string): GatewayParent {
  // By default Envoy cuts every response off after 15 seconds, a log stream too.
  return { name, namespace: ENVOY_NAMESPACE, requestTimeout: '0s' };
}

export function envoyGatewayTraffic(): Traffic[] {
  const [name, namespace] = ['envoy-gateway', ENVOY_NAMESPACE];
  const portOf = (port: string): number => podPort(ENVOY_GATEWAY_CHART, name, port);
  const proxies = (['single', 'external', 'internal'] as const).map(gatewayName);
  const listens = [{ port: portOf('grpc'), from: proxies }, scrapedOn(portOf('metrics'))];
  return [
    // Users' policies may have it fetch a provider's OIDC settings.
    { name, namespace, labels: CONTROLLER_LABELS, listens, reaches: 'anywhere' },
    { name: `${name}-certgen`, namespace, labels: { app: 'certgen' }, reaches: 'api-server' },
  ];
}

export function proxyTraffic(name: string, tls: boolean): Traffic[] {
  const ports = tls ? [80, 443] : [80];
  return [
    {
      name,
      namespace: ENVOY_NAMESPACE,
      labels: { ...PROXY_LABELS, 'gateway.envoyproxy.io/owning-gateway-name': name },
      listens: [...ports.map((port) => openOn(port + PORT_SHIFT, name)), scrapedOn(19001)],
      reaches: 'anywhere',
      ingressClass: name,
    },
  ];
}
