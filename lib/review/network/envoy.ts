import { listAt, stringAt, valueAt } from '../../base/json';
import { apiOf, describeObject } from '../../kernel/kubernetes';
import { GATEWAY_API } from '../../kit/web/backends';
import type { Installed } from '../rendered-cluster';
import type { Pod } from './pods';

const CONTROLLER_NAME = 'gateway.envoyproxy.io/gatewayclass-controller';
const METRICS = { name: 'metrics', port: 19001, protocol: 'TCP' };

export function isEnvoyController({ labels }: Pod): boolean {
  return labels['control-plane'] === 'envoy-gateway';
}

/** The proxies that Envoy Gateway runs beside itself for a Gateway of its class, as its source has them. */
export function envoyPodsOf(gateway: Installed, objects: readonly Installed[], others: readonly Pod[]): Pod[] {
  const { metadata } = gateway.object;
  const isEnvoys = objects.some(
    ({ object }) =>
      apiOf(object) === `${GATEWAY_API}/GatewayClass` &&
      object.metadata.name === stringAt(gateway.object, 'spec', 'gatewayClassName') &&
      stringAt(object, 'spec', 'controllerName') === CONTROLLER_NAME,
  );
  const controller = others.find(isEnvoyController);
  if (!isEnvoys || !controller) return [];
  const listeners = listAt(gateway.object, 'spec', 'listeners').map((listener) => {
    const port = Number(valueAt(listener, 'port'));
    return {
      port: port < 1024 ? port + 10_000 : port,
      protocol: valueAt(listener, 'protocol') === 'UDP' ? 'UDP' : 'TCP',
    };
  });
  const labels = {
    'app.kubernetes.io/name': 'envoy',
    'app.kubernetes.io/component': 'proxy',
    'app.kubernetes.io/managed-by': 'envoy-gateway',
    'gateway.envoyproxy.io/owning-gateway-name': metadata.name,
    'gateway.envoyproxy.io/owning-gateway-namespace': metadata.namespace ?? '',
  };
  const title = `the Envoy pods of ${describeObject(gateway.object)}`;
  return [
    { owner: gateway, title, namespace: controller.namespace, labels, ports: [...listeners, METRICS], onHost: false },
  ];
}
