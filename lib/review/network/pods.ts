import { type JsonObject, type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { apiOf, describeObject, type KubernetesObject, podTemplateOf, type StringMap } from '../../kernel/kubernetes';
import { podSpecsOf } from '../objects';
import type { Installed } from '../rendered-cluster';
import { envoyPodsOf } from './envoy';
import { GATEWAY } from './gateways';

export interface Port {
  readonly port: number;
  readonly protocol: string;
  readonly name?: string;
}

/** The pods of one template, or of one kind that an operator makes. */
export interface Pod {
  readonly owner: Installed;
  /** For messages. */
  readonly title: string;
  readonly namespace: string;
  readonly labels: StringMap;
  readonly ports: readonly Port[];
  readonly onHost: boolean;
  /** Absent where an operator writes it. */
  readonly spec?: JsonObject;
}

/** What an operator runs for a custom resource, as the operator's source has it. */
interface Operated {
  readonly program: string;
  readonly ports: Readonly<Record<string, number>>;
  /** The field with the pod's settings. */
  readonly at?: readonly string[];
}

const RELOADER = { 'reloader-web': 8080 };
const OPERATED: Readonly<Record<string, Operated>> = {
  'monitoring.coreos.com/Prometheus': { program: 'prometheus', ports: { web: 9090, ...RELOADER } },
  'monitoring.coreos.com/PrometheusAgent': { program: 'prometheus-agent', ports: { web: 9090, ...RELOADER } },
  'monitoring.coreos.com/Alertmanager': { program: 'alertmanager', ports: { web: 9093, mesh: 9094, ...RELOADER } },
  'logging.banzaicloud.io/Logging': { program: 'fluentd', ports: { forward: 24240, metrics: 24231 }, at: ['fluentd'] },
  'logging.banzaicloud.io/FluentbitAgent': { program: 'fluentbit', ports: { metrics: 2020 } },
  'logging-extensions.banzaicloud.io/EventTailer': { program: 'event-tailer', ports: {} },
  'logging-extensions.banzaicloud.io/HostTailer': { program: 'host-tailer', ports: {} },
};

export const NAME_LABEL = 'app.kubernetes.io/name';

/** Every pod that the objects lead to, hooks included. */
export function podsOf(objects: readonly Installed[]): Pod[] {
  const logging = objects.find(({ object }) => apiOf(object) === 'logging.banzaicloud.io/Logging')?.object;
  const pods = objects.flatMap((owner) => {
    const operated = OPERATED[apiOf(owner.object)];
    return operated ? operatedPods(owner, operated, logging) : podSpecsOf(owner.object).map((spec) => pod(owner, spec));
  });
  const gateways = objects.filter(({ object }) => apiOf(object) === GATEWAY);
  return [...pods, ...gateways.flatMap((gateway) => envoyPodsOf(gateway, objects, pods))];
}

/** The pod with which cert-manager proves an Ingress's host over HTTP. */
export function solverOf(ingress: Installed): Pod {
  return {
    owner: ingress,
    title: `the ACME solver of ${describeObject(ingress.object)}`,
    namespace: ingress.object.metadata.namespace ?? '',
    labels: { 'acme.cert-manager.io/http01-solver': 'true' },
    ports: [{ port: 8089, protocol: 'TCP' }],
    onHost: false,
  };
}

function pod(owner: Installed, spec: JsonObject): Pod {
  const { object } = owner;
  return {
    owner,
    title: describeObject(object),
    namespace: object.metadata.namespace ?? '',
    labels: mapAt(podTemplateOf(object), 'metadata', 'labels') as StringMap,
    ports: listAt(spec, 'containers').flatMap((container) => listAt(container, 'ports').map(portOf)),
    onHost: spec.hostNetwork === true,
    spec,
  };
}

function portOf(port: JsonValue): Port {
  const protocol = stringAt(port, 'protocol') ?? 'TCP';
  return { port: Number(valueAt(port, 'containerPort')), protocol, name: stringAt(port, 'name') };
}

function operatedPods(owner: Installed, { program, ports, at = [] }: Operated, logging?: KubernetesObject): Pod[] {
  const { object } = owner;
  const { name, namespace } = object.metadata;
  if (valueAt(object, 'spec', ...at) === undefined) return [];
  const settings = mapAt(object, 'spec', ...at);
  const control = stringAt(object, 'spec', 'controlNamespace') ?? stringAt(logging, 'spec', 'controlNamespace');
  const own: StringMap = object.apiVersion.startsWith('monitoring.')
    ? { 'app.kubernetes.io/instance': name, 'operator.prometheus.io/name': name, [program]: name }
    : { 'app.kubernetes.io/managed-by': logging?.metadata.name ?? name };
  return [
    {
      owner,
      title: `the ${program} pods of ${describeObject(object)}`,
      namespace: namespace ?? control ?? '',
      labels: { ...(mapAt(settings, 'podMetadata', 'labels') as StringMap), ...own, [NAME_LABEL]: program },
      ports: Object.entries(ports).map(([portName, port]) => ({
        port,
        protocol: 'TCP',
        name: portName === 'web' ? (stringAt(settings, 'portName') ?? portName) : portName,
      })),
      onHost: (settings.hostNetwork ?? settings.HostNetwork) === true,
    },
  ];
}
