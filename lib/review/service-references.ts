import type { FieldPath } from '../base/diagnostics';
import { isJsonObject, type JsonValue, mapAt, stringAt, valueAt } from '../base/json';
import { apiOf, groupOf, isCrd, type KubernetesObject } from '../kernel/kubernetes';
import { readable, walk } from './objects';

export interface ServiceReference {
  readonly namespace: string;
  readonly name: string;
  readonly port?: number | string;
  readonly path: FieldPath;
}

const LABEL = '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?';
const END = '(?::(?<port>\\d+))?(?![-\\w]|\\.\\w)';
/** `name.namespace.svc`, perhaps behind a pod's name or an SRV prefix. */
const FULL_NAME = new RegExp(
  `(?:(?<scheme>https?)://)?(?<![-\\w}>)%])(?<name>${LABEL})\\.(?<namespace>${LABEL})\\.svc(?:\\.cluster\\.local)?\\.?${END}`,
  'g',
);
const SHORT_URL = new RegExp(`(?<scheme>[a-z]+)://(?<name>${LABEL})(?:\\.(?<namespace>${LABEL}))?${END}(?![.:@])`, 'g');
const DEFAULT_PORTS: Readonly<Record<string, number>> = { http: 80, https: 443 };

/** The Services that an object's fields name: backends of routes, webhooks and API services. */
export function backendsOf(object: KubernetesObject): ServiceReference[] {
  const found: ServiceReference[] = [];
  const add = (reference: JsonValue, port: JsonValue | undefined, path: FieldPath): void => {
    const namespace = stringAt(reference, 'namespace') ?? object.metadata.namespace ?? '';
    const name = stringAt(reference, 'name');
    if (name) found.push({ namespace, name, port: (port ?? undefined) as ServiceReference['port'], path: [...path] });
  };
  const group = groupOf(object);
  if (apiOf(object) === 'networking.k8s.io/Ingress') {
    walk(object, (value, path) => {
      const port = mapAt(value, 'port');
      if (path.at(-1) === 'service') add(value, port.number ?? port.name, path);
    });
  } else if (group === 'gateway.networking.k8s.io') {
    walk(object, (value, path) => {
      const isService = (stringAt(value, 'kind') ?? 'Service') === 'Service';
      if (path.at(-2) === 'backendRefs' && isService) add(value, valueAt(value, 'port'), path);
    });
  } else if (group === 'admissionregistration.k8s.io' || group === 'apiregistration.k8s.io') {
    walk(object, (value, path) => {
      if (path.at(-1) === 'service') add(value, valueAt(value, 'port') ?? 443, path);
    });
  }
  return found;
}

/** Whether an object holds Grafana data sources. */
export function holdsDataSources({ kind, metadata, data, stringData }: KubernetesObject): boolean {
  const names = [metadata.name, ...[metadata.labels, data, stringData].filter(isJsonObject).flatMap(Object.keys)];
  return (kind === 'ConfigMap' || kind === 'Secret') && names.some((name) => /datasource/i.test(name));
}

/**
 * The in-cluster addresses in an object's text. `http://name.namespace` counts only for a namespace of the tree, and
 * `http://name` only in a data source, since either could as well be a host of the user's network.
 */
export function addressesIn(object: KubernetesObject, namespaces: ReadonlySet<string>): ServiceReference[] {
  if (isCrd(object) || object.sops) return [];
  const found: ServiceReference[] = [];
  const home = holdsDataSources(object) ? object.metadata.namespace : undefined;
  walk(readable(object), (text, path, holder) => {
    if (typeof text !== 'string' || path.includes('dnsNames') || path.at(-1) === 'commonName') return;
    const matches = [
      ...(text.includes('.svc') ? text.matchAll(FULL_NAME) : []),
      ...[...(text.includes('://') ? text.matchAll(SHORT_URL) : [])].filter(({ groups }) =>
        groups?.namespace ? namespaces.has(groups.namespace) : home && groups?.name !== 'localhost',
      ),
    ];
    for (const { groups: { scheme = '', name = '', namespace = home ?? '', port } = {} } of matches) {
      const beside = ['host', 'url'].includes(String(path.at(-1)))
        ? Number(valueAt(holder, 'port')) || undefined
        : undefined;
      found.push({ namespace, name, port: port ? Number(port) : (beside ?? DEFAULT_PORTS[scheme]), path: [...path] });
    }
  });
  return found;
}
