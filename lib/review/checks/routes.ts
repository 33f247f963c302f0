import type { Diagnostic } from '../../base/diagnostics';
import { listAt, stringAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { apiOf } from '../../kernel/kubernetes';
import { GATEWAY_API, isRoute, servicesBehind } from '../../kit/web/backends';
import { gatewaysIn, parentsOf, refusalOf } from '../network/gateways';
import { finding, type Installed, mayBeUnseen, type RenderedCluster } from '../rendered-cluster';

/** Routes that the API server accepts and no Gateway serves. A Gateway outside the tree cannot be judged. */
export function checkRoutes(cluster: RenderedCluster): Diagnostic[] {
  return cluster.objects
    .filter(({ object }) => isRoute(object))
    .flatMap((route) => [...checkParents(route, cluster), ...checkGrants(route, cluster)]);
}

function checkParents(route: Installed, { objects }: RenderedCluster): Diagnostic[] {
  const { object, destination } = route;
  const home = objects.find(
    (one) =>
      apiOf(one.object) === '/Namespace' &&
      one.destination === destination &&
      one.object.metadata.name === object.metadata.namespace,
  );
  return parentsOf(route, objects).flatMap(({ index, reference, namespace, gateway }) => {
    const name = stringAt(reference, 'name') ?? '';
    const field = `spec.parentRefs[${index}]`;
    if (gateway) {
      const refusal = refusalOf(gateway.object, object, reference, home && (home.object.metadata.labels ?? {}));
      return refusal ? [finding(route, `Gateway ${namespace}/${name} ${refusal}`, { field })] : [];
    }
    const others = gatewaysIn(objects, destination, namespace).map((one) => one.object.metadata.name);
    if (others.length === 0) return [];
    const fix = didYouMean(name, others) ?? `use one of: ${others.join(', ')}`;
    return [
      finding(route, `nothing in the tree makes Gateway ${namespace}/${name}`, { severity: 'warning', field, fix }),
    ];
  });
}

function checkGrants(route: Installed, cluster: RenderedCluster): Diagnostic[] {
  const { object, destination } = route;
  return servicesBehind(object).flatMap(({ namespace, service }) => {
    const grants = (one: Installed): boolean =>
      apiOf(one.object) === `${GATEWAY_API}/ReferenceGrant` &&
      one.destination === destination &&
      one.object.metadata.namespace === namespace &&
      listAt(one.object, 'spec', 'from').some(
        (from) => stringAt(from, 'kind') === object.kind && stringAt(from, 'namespace') === object.metadata.namespace,
      ) &&
      listAt(one.object, 'spec', 'to').some(
        (to) => stringAt(to, 'kind') === 'Service' && (stringAt(to, 'name') ?? service) === service,
      );
    if (namespace === object.metadata.namespace || cluster.objects.some(grants)) return [];
    if (mayBeUnseen(cluster, destination, namespace)) return [];
    const fix = `add one to namespace ${namespace}, unless the cluster has it already`;
    return [
      finding(route, `no ReferenceGrant lets it use Service ${namespace}/${service}`, { severity: 'warning', fix }),
    ];
  });
}
