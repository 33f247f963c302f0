import { isDeepStrictEqual } from 'node:util';
import type { Construct } from 'constructs';
import { type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { environmentOf } from '../../kernel/environment';
import type { EndpointRecord } from '../../kernel/inventory';
import { apiOf, describeObject, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import type { Entry } from '../../kernel/model';
import { addCheck } from '../../kernel/phases';
import { ENDPOINTS } from '../../kernel/records';
import { servicesOf } from '../services';
import { GATEWAY_API, isIngressOrRoute, isRoute, servicesBehind } from './backends';
import { NGINX_PREFIX } from './basic-auth';
import type { Backend } from './login-proxy';
import { LOGIN_PROXY_SCRIPT } from './login-proxy-script';

/** A UI's way in, as it was built. */
export interface Published {
  readonly record: EndpointRecord;
  readonly unit: string;
  readonly ui: Backend;
  /** The proxy that asks for the login. Absent where ingress-nginx does, the UI itself, or nothing. */
  readonly proxy?: Backend;
}

/** Holds an endpoint's record to the final objects. A patch or value that takes our login away is an error. */
export function checkFinalIngress(scope: Construct, published: Published): void {
  const { record, unit, ui } = published;
  addCheck(scope, (entries) => {
    const ingresses = entries.filter(({ object }) => isIngressOrRoute(object));
    const own = ingresses
      .filter((entry) => entry.unit.name === unit)
      .map(({ object }) => object)
      // A route that only redirects serves nothing.
      .filter((object) => !isRoute(object) || servicesBehind(object).length > 0);
    if (own.length === 0) ENDPOINTS.add(scope, unpublished(record.name, ui));
    if (record.access !== 'basicAuth' && record.access !== 'sso') return;
    const problem = own.map((object) => loginProblem(scope, object, published, entries)).find(Boolean);
    if (problem) {
      environmentOf(scope).report.error(
        `the UI ${record.name} would be served with no login, because ${problem}`,
        'undo that patch or value; to move a UI set its ingressClass override, and to open it set its disableAuth',
      );
    }
    for (const { object } of ingresses.filter((entry) => entry.unit.foreign && entry.unit.name !== unit)) {
      if (!leadsTo(object, ui) || hasOwnLogin(object, entries)) continue;
      const name = describeObject(object);
      ENDPOINTS.add(scope, { name, access: 'open', cause: `it leads past the login of ${record.name}` });
    }
  });
}

/** The record of a UI that has no Ingress or route. */
export function unpublished(name: string, { service, namespace, port }: Backend): EndpointRecord {
  return { name, url: `http://${service}.${namespace}.svc:${port}`, access: 'cluster' };
}

/** Whether an Ingress's annotations ask some controller for authentication. */
export function asksForLogin(annotations: object): boolean {
  return Object.keys(annotations).some((key) => /\/auth-(type|url|tls-secret)$/.test(key));
}

/** A Gateway ignores annotations. Envoy Gateway asks for a login where a SecurityPolicy says so. */
export function hasOwnLogin(object: KubernetesObject, entries: readonly Entry[]): boolean {
  if (!isRoute(object)) return asksForLogin(mapAt(object, 'metadata', 'annotations'));
  const { kind, metadata } = object;
  return entries.some(
    ({ object: policy }) =>
      apiOf(policy) === 'gateway.envoyproxy.io/SecurityPolicy' &&
      policy.metadata.namespace === metadata.namespace &&
      ['apiKeyAuth', 'basicAuth', 'extAuth', 'jwt', 'oidc'].some((login) => valueAt(policy, 'spec', login)) &&
      listAt(policy, 'spec', 'targetRefs').some((target) =>
        isDeepStrictEqual(target, { group: GATEWAY_API, kind, name: metadata.name }),
      ),
  );
}

/** The classes that an Ingress names, in its field and in the older annotation. */
export function classesOf(ingress: KubernetesObject): string[] {
  const older = ingress.metadata.annotations?.['kubernetes.io/ingress.class'];
  return [stringAt(ingress, 'spec', 'ingressClassName'), older].filter((name) => name !== undefined);
}

function loginProblem(
  scope: Construct,
  ingress: KubernetesObject,
  { record, unit, ui, proxy }: Published,
  entries: readonly Entry[],
): string | undefined {
  if (!proxy) return nginxProblem(scope, ingress, entries);
  if (leadsTo(ingress, ui) || !leadsTo(ingress, proxy)) {
    return `its ${ingress.kind} no longer sends its requests through Service ${proxy.service}`;
  }
  const beside = entries.filter((entry) => entry.unit.name === unit).map(({ object }) => object);
  return record.access === 'basicAuth' ? proxyProblem(beside) : undefined;
}

function leadsTo(object: KubernetesObject, { namespace, service }: Backend): boolean {
  return servicesBehind(object).some((one) => one.namespace === namespace && one.service === service);
}

/** A deleted proxy serves nothing, so only a changed one is a problem. */
function proxyProblem(objects: readonly KubernetesObject[]): string | undefined {
  const [deployment, service] = ['Deployment', 'Service'].map((kind) => objects.find((one) => one.kind === kind));
  const pod = mapAt(deployment, 'spec', 'template');
  const runsScript = (container: JsonValue): boolean =>
    isDeepStrictEqual(valueAt(container, 'command'), ['sh', '-c', LOGIN_PROXY_SCRIPT]);
  if (deployment && !listAt(pod, 'spec', 'containers').some(runsScript)) {
    return `the command of ${describeObject(deployment)} is changed`;
  }
  if (!service) return undefined;
  const selects = stringAt(service, 'spec', 'selector', 'app.kubernetes.io/instance') === service.metadata.name;
  const isAlias = stringAt(service, 'spec', 'type') === 'ExternalName';
  return selects && !isAlias ? undefined : `${describeObject(service)} no longer leads to the login proxy`;
}

function nginxProblem(scope: Construct, ingress: KubernetesObject, entries: readonly Entry[]): string | undefined {
  const annotations = ingress.metadata.annotations ?? {};
  const set = (key: string): string | undefined => annotations[`${NGINX_PREFIX}/${key}`];
  const classes = classesOf(ingress);
  if (classes.length === 0) return 'its Ingress has no class, so any controller may serve it';
  const { controllers = {} } = servicesOf(scope).ingress ?? {};
  const other = classes.find((name) => controllers[name] !== 'nginx');
  if (other !== undefined) return `its Ingress has the class "${other}", whose controller ignores nginx's annotations`;
  if (!(set('auth-type') && set('auth-secret')) && !set('auth-url')) return 'its Ingress has lost the auth annotations';
  if (set('satisfy') === 'any') return 'its Ingress has satisfy: any';
  return entries
    .filter(({ object }) => apiOf(object) === HELM_RELEASE)
    .map(({ object, release }) => controllerProblem(object, release?.chart, classes))
    .find((problem) => problem !== undefined);
}

/** What makes a controller serve an Ingress of these classes without heeding nginx's annotations. */
function controllerProblem(
  release: KubernetesObject,
  chart: string | undefined,
  classes: readonly string[],
): string | undefined {
  const controller = mapAt(release, 'spec', 'values', 'controller');
  const names = [stringAt(controller, 'ingressClassResource', 'name'), stringAt(controller, 'ingressClass')];
  if (!names.some((name) => name !== undefined && classes.includes(name))) return undefined;
  const { name } = release.metadata;
  if (chart === 'kubernetes-ingress') return `release ${name} answers to its class, and ignores nginx's annotations`;
  const exempt = stringAt(controller, 'config', 'no-auth-locations')?.split(',') ?? [];
  if (exempt.some((path) => path.trim() === '/')) return `release ${name} has / among its no-auth-locations`;
  const prefix = stringAt(controller, 'extraArgs', 'annotations-prefix') ?? NGINX_PREFIX;
  if (prefix !== NGINX_PREFIX) return `release ${name} reads annotations under another prefix`;
  const patched = /no-auth-locations|annotations-prefix/.exec(JSON.stringify(listAt(release, 'spec', 'postRenderers')));
  return patched ? `a patch sets ${patched[0]} on release ${name}` : undefined;
}
