import { type Diagnostic, formatPath } from '../../base/diagnostics';
import { isJsonObject, listAt, stringAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { apiOf, type KubernetesObject } from '../../kernel/kubernetes';
import { finding, type Installed, mayBeUnseen, type RenderedCluster } from '../rendered-cluster';
import { objectsAtRunTime } from '../run-time';
import { addressesIn, backendsOf, holdsDataSources, type ServiceReference } from '../service-references';

const ON_EVERY_CLUSTER = ['default/kubernetes', 'kube-system/kube-dns'];

/** Backends and addresses that name a Service or a port that nothing makes. */
export function checkServices(cluster: RenderedCluster): Diagnostic[] {
  const services = [...cluster.objects, ...objectsAtRunTime(cluster)].filter(
    ({ object }) => apiOf(object) === '/Service',
  );
  const namespaces = new Set(cluster.objects.flatMap(({ object }) => object.metadata.namespace ?? []));

  const check = (user: Installed, { namespace, name, port, path }: ServiceReference): Diagnostic[] => {
    // A HelmRelease's values speak of the cluster that its chart goes to.
    const destination = cluster.releases.find(({ entry }) => entry === user)?.destination ?? user.destination;
    const near = services.filter(
      (each) => each.destination === destination && each.object.metadata.namespace === namespace,
    );
    const service = near.find(({ object }) => object.metadata.name === name)?.object;
    const field = formatPath(path);
    const address = `${namespace}/${name}`;
    if (service) {
      if (port === undefined || answersOn(service, port)) return [];
      const fix = `use one of: ${portsOf(service).join(', ')}`;
      return [finding(user, `Service ${address} has no port ${port}`, { field, fix })];
    }
    if (ON_EVERY_CLUSTER.includes(address) || mayBeUnseen(cluster, destination, namespace)) return [];
    if (
      !cluster.objects.some((each) => each.destination === destination && each.object.metadata.namespace === namespace)
    ) {
      const message = `Service ${address} is outside the tree, so it must be on the cluster already`;
      return [finding(user, message, { severity: 'warning', field })];
    }
    const fix = didYouMean(
      name,
      near.map(({ object }) => object.metadata.name),
    );
    return [finding(user, `nothing makes Service ${address}`, { field, fix })];
  };

  return cluster.objects.flatMap((user) => {
    const { object, step } = user;
    // Charts write addresses of disabled parts, so among their texts only data sources are checked.
    const isOurs = step === 'manifest' || holdsDataSources(object);
    const addresses = isOurs ? addressesIn(object, namespaces) : [];
    return [...backendsOf(object), ...addresses].flatMap((reference) => check(user, reference));
  });
}

function portsOf(service: KubernetesObject, keys = ['port', 'name']): unknown[] {
  return listAt(service, 'spec', 'ports')
    .filter(isJsonObject)
    .flatMap((port) => keys.flatMap((key) => port[key] ?? []));
}

function answersOn(service: KubernetesObject, port: number | string): boolean {
  // A headless Service's name leads straight to its pods, and one without ports says nothing about them.
  const headless = stringAt(service, 'spec', 'clusterIP') === 'None';
  const ports = portsOf(service, ['port', 'name', ...(headless ? ['targetPort'] : [])]);
  return ports.length === 0 || ports.includes(port);
}
