import { type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { apiOf, type KubernetesObject, type StringMap } from '../../kernel/kubernetes';
import { type LabelSelector, selects } from '../../kernel/selectors';
import { isRoute } from '../../kit/web/backends';
import { walk } from '../objects';
import type { Installed } from '../rendered-cluster';
import { addressesIn, backendsOf, holdsDataSources, type ServiceReference } from '../service-references';
import { isEnvoyController } from './envoy';
import { GATEWAY, parentsOf } from './gateways';
import { NAME_LABEL, type Pod, type Port, podsOf, solverOf } from './pods';
import type { End } from './policies';

export interface Connection {
  readonly from: End;
  readonly to: End;
  readonly port: Port;
  /** The object that calls for it. */
  readonly cause: Installed;
  readonly purpose: 'backend' | 'webhook' | 'exposure' | 'scrape' | 'address' | 'alerts' | 'challenge' | 'logs';
}

interface Backend {
  readonly to: Pod;
  readonly port: Port;
}

/** The connections that a cluster's objects call for, read from the objects alone. */
export class Wiring {
  readonly pods: readonly Pod[];
  private readonly services: readonly KubernetesObject[];
  private readonly namespaces: ReadonlySet<string>;

  constructor(private readonly objects: readonly Installed[]) {
    this.pods = podsOf(objects);
    this.services = [
      ...objects.map(({ object }) => object).filter((object) => apiOf(object) === '/Service'),
      ...this.running('fluentd', 'fluentbit').map(metricsService),
    ];
    this.namespaces = new Set(objects.flatMap(({ object }) => object.metadata.namespace ?? []));
  }

  connections(): Connection[] {
    return this.objects.flatMap((cause) => {
      const link = (
        purpose: Connection['purpose'],
        callers: readonly End[],
        backends: readonly Backend[],
      ): Connection[] => callers.flatMap((from) => backends.map((backend) => ({ ...backend, from, cause, purpose })));
      const { object } = cause;
      const own = this.pods.filter(({ owner }) => owner === cause);
      const named = (): Backend[] => backendsOf(object).flatMap((reference) => this.behind(reference));
      const readers = [...own, ...this.readersOf(object)];
      const addressed = readers.length > 0 ? link('address', readers, this.addressedBy(object)) : [];
      if (isRoute(object)) return link('backend', this.proxiesOf(cause), named());
      switch (apiOf(object)) {
        case GATEWAY: {
          const listeners = own.flatMap((to) => to.ports.filter(({ name }) => !name).map((port) => ({ to, port })));
          const controllers = this.pods.filter(isEnvoyController);
          const settings = controllers.flatMap((to) => portsOf(to, 'grpc').map((port) => ({ to, port })));
          return [...link('exposure', ['outside'], listeners), ...link('address', own, settings)];
        }
        case 'networking.k8s.io/Ingress': {
          const controllers = this.controllersOf(object);
          const solver = solverOf(cause);
          const challenges = this.isProvedOverHttp(object) ? solver.ports.map((port) => ({ to: solver, port })) : [];
          return [...link('backend', controllers, named()), ...link('challenge', controllers, challenges)];
        }
        case '/Service': {
          const exposed = ['NodePort', 'LoadBalancer'].includes(stringAt(object, 'spec', 'type') ?? '');
          return exposed ? link('exposure', ['outside'], this.behindService(object)) : [];
        }
        case 'monitoring.coreos.com/ServiceMonitor':
        case 'monitoring.coreos.com/PodMonitor':
          return link('scrape', this.running('prometheus', 'prometheus-agent'), this.scrapedBy(object));
        case 'monitoring.coreos.com/Prometheus':
          return [...addressed, ...link('alerts', own, this.alertmanagersOf(object))];
        case 'logging.banzaicloud.io/FluentbitAgent':
          return link(
            'logs',
            own,
            this.running('fluentd').flatMap((to) => portsOf(to, 'forward').map((port) => ({ to, port }))),
          );
        default:
          return /^(admission|api)registration\./.test(object.apiVersion)
            ? link('webhook', ['outside'], named())
            : addressed;
      }
    });
  }

  /** The pods and container ports that a Service's port leads to. */
  behind({ namespace, name, port }: Omit<ServiceReference, 'path'>): Backend[] {
    return this.services
      .filter(({ metadata }) => metadata.name === name && metadata.namespace === namespace)
      .flatMap((service) => this.behindService(service, port));
  }

  /** The pods whose program reads an object. */
  readersOf(object: KubernetesObject): Pod[] {
    if (holdsDataSources(object)) return this.running('grafana');
    if (/^logging\.banzaicloud\.io\/(Cluster)?Output$/.test(apiOf(object))) return this.running('fluentd');
    if (apiOf(object) === 'monitoring.coreos.com/AlertmanagerConfig') return this.running('alertmanager');
    if (object.kind !== 'ConfigMap' && object.kind !== 'Secret') return [];
    return this.pods.filter(({ namespace, spec }) => namespace === object.metadata.namespace && mounts(spec, object));
  }

  private running(...programs: string[]): Pod[] {
    return this.pods.filter(({ labels }) => programs.includes(labels[NAME_LABEL] ?? ''));
  }

  private podsOf(service: KubernetesObject): Pod[] {
    const matchLabels = valueAt(service, 'spec', 'selector') as StringMap | undefined;
    return this.pods.filter(
      ({ namespace, labels }) =>
        namespace === service.metadata.namespace && matchLabels && selects({ matchLabels }, labels),
    );
  }

  private behindService(service: KubernetesObject, wanted?: JsonValue): Backend[] {
    const pods = this.podsOf(service);
    return listAt(service, 'spec', 'ports')
      .filter((entry) => wanted === undefined || [valueAt(entry, 'port'), valueAt(entry, 'name')].includes(wanted))
      .flatMap((entry) => {
        const target = valueAt(entry, 'targetPort') ?? valueAt(entry, 'port');
        return pods.flatMap((to) => portsOf(to, target, stringAt(entry, 'protocol')).map((port) => ({ to, port })));
      });
  }

  private addressedBy(object: KubernetesObject): Backend[] {
    // The names that a hook puts into a certificate, or that a webhook expects in its own, are not called.
    const isCertified = ({ path }: ServiceReference): boolean =>
      /^--(host|dns-name)=/.test(stringAt(object, ...path) ?? '');
    return addressesIn(object, this.namespaces).flatMap((reference) =>
      isCertified(reference) ? [] : this.behind(reference),
    );
  }

  /** A controller comes from the release that makes its class. Any other may be anywhere. */
  private controllersOf(ingress: KubernetesObject): End[] {
    const wanted = stringAt(ingress, 'spec', 'ingressClassName');
    const release = this.objects.find(
      ({ object: { kind, metadata } }) =>
        kind === 'IngressClass' &&
        (wanted ? metadata.name === wanted : metadata.annotations?.['ingressclass.kubernetes.io/is-default-class']),
    )?.release;
    const pods = this.pods.filter(({ owner }) => release && owner.release === release && owner.step !== 'hook');
    return pods.length > 0 ? pods.filter(({ ports }) => ports.some(({ name }) => name === 'https')) : ['outside'];
  }

  /** A Gateway whose pods we do not know may be anywhere. */
  private proxiesOf(route: Installed): End[] {
    return parentsOf(route, this.objects).flatMap(({ gateway }): End[] => {
      const pods = this.pods.filter(({ owner }) => owner === gateway);
      return pods.length > 0 ? pods : ['outside'];
    });
  }

  private isProvedOverHttp({ metadata }: KubernetesObject): boolean {
    const name = metadata.annotations?.['cert-manager.io/cluster-issuer'];
    return this.objects.some(
      ({ object }) =>
        object.kind === 'ClusterIssuer' &&
        object.metadata.name === name &&
        listAt(object, 'spec', 'acme', 'solvers').some((solver) => valueAt(solver, 'http01')),
    );
  }

  private scrapedBy(monitor: KubernetesObject): Backend[] {
    const names = valueAt(monitor, 'spec', 'namespaceSelector', 'matchNames') ?? [monitor.metadata.namespace ?? ''];
    const picks = (namespace: string | undefined, labels: StringMap = {}): boolean =>
      (valueAt(monitor, 'spec', 'namespaceSelector', 'any') === true || listAt(names).includes(namespace ?? '')) &&
      selects(mapAt(monitor, 'spec', 'selector') as LabelSelector, labels);
    const pods = this.pods.filter(({ namespace, labels }) => picks(namespace, labels));
    const services = this.services.filter(({ metadata }) => picks(metadata.namespace, metadata.labels));
    return [
      ...listAt(monitor, 'spec', 'podMetricsEndpoints').flatMap((endpoint) =>
        pods.flatMap((to) => portsOf(to, valueAt(endpoint, 'port')).map((port) => ({ to, port }))),
      ),
      ...listAt(monitor, 'spec', 'endpoints').flatMap((endpoint) =>
        services.flatMap((service) => {
          const { port, targetPort } = mapAt(endpoint);
          if (port !== undefined) return this.behindService(service, port);
          return this.podsOf(service).flatMap((to) => portsOf(to, targetPort).map((one) => ({ to, port: one })));
        }),
      ),
    ];
  }

  private alertmanagersOf(prometheus: KubernetesObject): Backend[] {
    return listAt(prometheus, 'spec', 'alerting', 'alertmanagers').flatMap((entry) =>
      this.behind({
        namespace: stringAt(entry, 'namespace') ?? prometheus.metadata.namespace ?? '',
        name: stringAt(entry, 'name') ?? '',
        port: valueAt(entry, 'port') as ServiceReference['port'],
      }),
    );
  }
}

/** A number needs no declaration in the pod; a name does. */
function portsOf({ ports }: Pod, wanted: JsonValue | undefined, protocol = 'TCP'): Port[] {
  const declared = ports.filter((one) => one.protocol === protocol);
  const found = declared.filter(({ name, port }) => (name !== undefined && name === wanted) || port === wanted);
  return found.length === 0 && typeof wanted === 'number' ? [{ port: wanted, protocol }] : found;
}

/** The Service that the logging operator makes for an agent's metrics. */
function metricsService({ namespace, labels }: Pod): KubernetesObject {
  const metadata = { name: `${labels[NAME_LABEL]}-metrics`, namespace, labels };
  const spec = { selector: labels, ports: [{ name: 'http-metrics', targetPort: 'metrics' }] };
  return { apiVersion: 'v1', kind: 'Service', metadata, spec };
}

function mounts(spec: JsonValue | undefined, { kind, metadata }: KubernetesObject): boolean {
  let found = false;
  walk(spec, (value, path) => {
    const holder = String(path.at(-1)).toLowerCase();
    const name = stringAt(value, 'name') ?? stringAt(value, 'secretName');
    found ||= holder.startsWith(kind.toLowerCase()) && name === metadata.name;
  });
  return found;
}
