import { listAt, stringAt } from '../base/json';
import type { RuntimeObject } from '../kernel/inventory';
import { apiOf, definedApi, isCrd, type KubernetesObject } from '../kernel/kubernetes';
import { coversApi, podSpecsOf } from './objects';
import type { Installed, RenderedCluster } from './rendered-cluster';

/** What operators and hooks make, which no render shows: as the inventory declares, and as well-known kinds imply. */
export function objectsAtRunTime({ tree, objects }: RenderedCluster): Pick<Installed, 'object' | 'destination'>[] {
  const destinations = [...new Set(objects.map(({ destination }) => destination))];
  return [
    ...tree.inventory.runtimeObjects.flatMap((made) =>
      destinations.map((destination) => ({ destination, object: standIn(made) })),
    ),
    ...objects.flatMap(({ object, destination }) =>
      impliedBy(object).map((made) => ({ destination, object: standIn(made) })),
    ),
  ];
}

/** The units that say they bring an API for which no CRD is rendered: an operator makes it, or the chart is unchecked. */
export function unitsProviding({ tree, objects }: RenderedCluster, api: string): string[] {
  const defined = objects.filter(({ object }) => isCrd(object)).map(({ object }) => definedApi(object));
  // Once a group's CRDs are rendered, a unit that declares the whole group provides only those kinds.
  const stands = (claim: string): boolean => coversApi(claim, api) && !defined.some((other) => coversApi(claim, other));
  return tree.inventory.units.filter(({ provides = [] }) => provides.some(stands)).map(({ name }) => name);
}

function standIn({ kind, name, namespace, ports = [] }: RuntimeObject): KubernetesObject {
  return { apiVersion: 'v1', kind, metadata: { name, namespace }, spec: { ports: ports.map((port) => ({ port })) } };
}

function impliedBy(object: KubernetesObject): RuntimeObject[] {
  const { name: own, namespace, annotations = {} } = object.metadata;
  const named = (kind: string, ...names: (string | undefined)[]): RuntimeObject[] =>
    names.flatMap((name) => (name ? [{ kind, name, namespace }] : []));
  switch (apiOf(object)) {
    case 'cert-manager.io/Certificate':
      return named('Secret', stringAt(object, 'spec', 'secretName'));
    case 'external-secrets.io/ExternalSecret':
      return named('Secret', stringAt(object, 'spec', 'target', 'name') ?? own);
    case 'bitnami.com/SealedSecret':
      return named('Secret', own);
    case 'networking.k8s.io/Ingress':
      if (!Object.keys(annotations).some((key) => /^cert-manager\.io\/(cluster-)?issuer$|\/tls-acme$/.test(key)))
        return [];
      return named('Secret', ...listAt(object, 'spec', 'tls').map((entry) => stringAt(entry, 'secretName')));
    case 'gateway.networking.k8s.io/Gateway':
      if (!Object.keys(annotations).some((key) => /^cert-manager\.io\/(cluster-)?issuer$/.test(key))) return [];
      return listAt(object, 'spec', 'listeners')
        .flatMap((listener) => listAt(listener, 'tls', 'certificateRefs'))
        .flatMap((reference) => named('Secret', stringAt(reference, 'name')));
    case 'monitoring.coreos.com/Prometheus':
      return named('Service', 'prometheus-operated');
    case 'monitoring.coreos.com/Alertmanager':
      return named('Service', 'alertmanager-operated');
    case 'batch/Job': {
      // The certificate generator that many charts run as a hook.
      const args = podSpecsOf(object).flatMap((pod) => listAt(pod, 'containers', 0, 'args').map(String));
      return args[0] === 'create' ? named('Secret', ...args.map((arg) => /^--secret-name=(.+)/.exec(arg)?.[1])) : [];
    }
    default:
      return [];
  }
}
