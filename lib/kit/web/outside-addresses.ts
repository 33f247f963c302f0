import type { Construct } from 'constructs';
import { isJsonObject, type JsonObject, type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../../kernel/kubernetes';
import { addCheck } from '../../kernel/phases';
import { ENDPOINTS } from '../../kernel/records';
import { defineRegistry } from '../../kernel/registry';
import { markOpen } from './endpoint-records';
import { asksForLogin } from './final-ingress';

const OUTSIDE_TYPE = /\b(LoadBalancer|NodePort)\b/;

/** A program of a chart that authenticates its callers itself. */
export interface OwnLogin {
  /** The HelmRelease's name. */
  readonly release: string;
  /** The dotted path of the program's values; empty for the whole chart. */
  readonly under: string;
  /** Says how the release's final values turn the login off, if they do. */
  readonly turnedOff?: (values: JsonObject) => string | undefined;
  /** The Secret without which nobody gets in, as `namespace/name`. */
  readonly secret?: string;
  /** The endpoints that have no other login. */
  readonly endpoints?: readonly string[];
}

const OWN_LOGINS = defineRegistry<OwnLogin>('flotilla/own-logins');

/** Keeps a program's load balancer or Ingress from being listed as open, for as long as its own login is on. */
export function declareOwnLogin(scope: Construct, login: OwnLogin): void {
  OWN_LOGINS.add(scope, login);
  addCheck(scope, (entries, cluster) => {
    const release = entries.find(
      ({ object }) => apiOf(object) === HELM_RELEASE && object.metadata.name === login.release,
    );
    const cause = release && login.turnedOff?.(mapAt(release.object, 'spec', 'values'));
    for (const name of login.endpoints ?? []) if (cause) markOpen(cluster, name, cause);
  });
}

/** Lists each load balancer, node port, Ingress and route that values or patches give to one of our releases. */
export function listOutsideAddresses(chart: Construct): void {
  addCheck(chart, (entries, cluster) => {
    const logins = cluster.all(OWN_LOGINS);
    for (const { object, unit } of entries) {
      if (unit.foreign || apiOf(object) !== HELM_RELEASE) continue;
      const values = mapAt(object, 'spec', 'values');
      // To be reached from outside is what an ingress controller is for.
      const isController = valueAt(values, 'controller', 'ingressClassResource') !== undefined;
      const paths = exposingValues(values, []).filter(
        (path) => !(isController && path.startsWith('controller.service')),
      );
      const { name: release } = object.metadata;
      for (const path of paths) {
        const login = logins.find((one) => one.release === release && path.startsWith(one.under));
        const cause = login
          ? login.turnedOff?.(values)
          : 'that value gives it an outside address with no login of ours';
        ENDPOINTS.add(chart, {
          name: `${release} ${path}`,
          access: cause ? 'open' : 'own-login',
          secret: login?.secret,
          cause,
        });
      }
      for (const service of isController ? [] : exposingPatches(object)) {
        const cause = 'a patch gives it an outside address with no login of ours';
        ENDPOINTS.add(chart, { name: `${release} Service ${service}`, access: 'open', cause });
      }
    }
  });
}

/** The dotted paths of such values, by the names that charts commonly give them. */
function exposingValues(value: JsonValue | undefined, path: readonly string[]): string[] {
  if (typeof value !== 'object' || value === null || /^networkPolicy$/i.test(path.at(-1) ?? '')) return [];
  const below = Object.entries(value).flatMap(([key, inner]) => {
    if (typeof inner === 'object') return exposingValues(inner, [...path, key]);
    return /serviceType$/i.test(key) && OUTSIDE_TYPE.test(String(inner)) ? [[...path, key].join('.')] : [];
  });
  return isJsonObject(value) && exposes(value, path) ? [path.join('.'), ...below] : below;
}

function exposes(block: JsonObject, path: readonly string[]): boolean {
  const [key = '', parent = ''] = path.toReversed();
  if (block.kind === 'Service') return OUTSIDE_TYPE.test(stringAt(block, 'spec', 'type') ?? '');
  if (block.kind === 'Ingress') return !asksForLogin(mapAt(block, 'metadata', 'annotations'));
  if (block.kind === 'HTTPRoute' || block.kind === 'GRPCRoute') return true;
  if (block.enabled === false) return false;
  if (/service/i.test(key))
    return OUTSIDE_TYPE.test(stringAt(block, 'type') ?? '') || listAt(block, 'externalIPs').length > 0;
  if (block.enabled !== true) return false;
  // A Gateway ignores the annotations that ask an ingress controller for a login.
  if (/route$/i.test(key) || parent === 'route') return true;
  return (/ingress(PerReplica)?$/i.test(key) || parent === 'ingress') && !asksForLogin(mapAt(block, 'annotations'));
}

/** The names of the chart's Services that the post-renderer gives an outside type. */
function exposingPatches(release: KubernetesObject): string[] {
  return listAt(release, 'spec', 'postRenderers')
    .flatMap((renderer) => listAt(renderer, 'kustomize', 'patches'))
    .filter((one) => stringAt(one, 'target', 'kind') === 'Service' && OUTSIDE_TYPE.test(stringAt(one, 'patch') ?? ''))
    .map((one) => stringAt(one, 'target', 'name') ?? '*');
}
