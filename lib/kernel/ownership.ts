import { listAt, stringAt } from '../base/json';
import { nameConfig } from './environment';
import { helmNamesOf } from './helm/names';
import { apiOf, describeObject, HELM_RELEASE, identityOf, type KubernetesObject } from './kubernetes';
import type { Entry } from './model';

/** Reports objects that two entries both define. On a cluster they would keep overwriting each other, with no error. */
export function checkOwners(entries: readonly Entry[]): void {
  const owners = new Map<string, Entry>();
  for (const entry of entries) {
    for (const [key, what] of claimsOf(entry)) {
      const owner = owners.get(key);
      if (!owner) {
        owners.set(key, entry);
      } else if (owner !== entry && !(key.startsWith('api ') && shareCrds(owner, entry))) {
        const other = `unit ${owner.unit.name} of ${nameConfig(owner.unit.report)}`;
        entry.unit.report.error(
          `${what()} is in unit ${entry.unit.name} and also in ${other}`,
          'remove or rename one of them',
        );
        break;
      }
    }
  }
}

/** One module may install a chart twice if the CRDs are in its crds/ folder, where no release owns them. */
function shareCrds(a: Entry, b: Entry): boolean {
  const isOneModule = !a.unit.foreign && a.unit.report === b.unit.report;
  return isOneModule && a.release?.chart === b.release?.chart && !a.release?.templatesCrds;
}

type Claim = readonly [key: string, describe: () => string];

function claimsOf({ object, release }: Entry): Claim[] {
  const claims: Claim[] = [[identityOf(object), () => describeObject(object)]];
  for (const api of release?.provides ?? []) claims.push([`api ${api}`, () => `the API ${api}`]);
  switch (apiOf(object)) {
    case HELM_RELEASE:
      return [...claims, releaseClaim(object)];
    case 'networking.k8s.io/Ingress':
      return [...claims, ...hostClaims(object)];
    default:
      return claims;
  }
}

function releaseClaim(object: KubernetesObject): Claim {
  const { storageNamespace, releaseName } = helmNamesOf(object);
  const name = `${storageNamespace}/${releaseName}`;
  return [
    `release ${stringAt(object, 'spec', 'kubeConfig', 'secretRef', 'name')} ${name}`,
    () => `the Helm release ${name}`,
  ];
}

function hostClaims(ingress: KubernetesObject): Claim[] {
  // nginx's canaries share a host and path with the main Ingress on purpose.
  if (ingress.metadata.annotations?.['nginx.ingress.kubernetes.io/canary'] === 'true') return [];
  const ingressClass = stringAt(ingress, 'spec', 'ingressClassName');
  return listAt(ingress, 'spec', 'rules').flatMap((rule) =>
    listAt(rule, 'http', 'paths').map((path): Claim => {
      const address = `${stringAt(rule, 'host') ?? '*'}${stringAt(path, 'path') ?? '/'}`;
      return [`host ${ingressClass} ${address}`, () => `an Ingress for ${address}`];
    }),
  );
}
