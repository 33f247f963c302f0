import { type Diagnostic, formatPath } from '../../base/diagnostics';
import { listAt, stringAt, valueAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { apiOf, definedApi, groupOf, isCrd, type KubernetesObject } from '../../kernel/kubernetes';
import { isKubernetesGroup, isServed, LIFETIMES, minorOf, OLDEST_MINOR } from '../api/lifecycle';
import { limitViolationsOf } from '../api/limits';
import { builtInSchema, SCHEMAS_MINOR, type Schema } from '../api/schema';
import { violationsOf } from '../api/validate';
import { remembering } from '../remember';
import { finding, type RenderedCluster } from '../rendered-cluster';

export type Objection = Pick<Diagnostic, 'severity' | 'message' | 'fix' | 'field'>;

/** For a custom resource whose CRD is not at hand: only its metadata is known. */
const ANY_RESOURCE: Schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

const verdictOn = remembering(objectionsTo);

/** What the cluster's API server would refuse, or warn of. */
export function checkApiServer({ objects, kubernetesVersion }: RenderedCluster): Diagnostic[] {
  const crds = new Map(
    objects
      .filter(({ object }) => isCrd(object))
      .map(({ object, destination }) => [`${destination} ${definedApi(object)}`, object]),
  );
  return objects.flatMap((entry) =>
    verdictOn(entry.object, minorOf(kubernetesVersion), crds.get(`${entry.destination} ${apiOf(entry.object)}`)).map(
      (objection) => finding(entry, objection.message, objection),
    ),
  );
}

/** The verdict on one object, for a minor version of Kubernetes if that is known. */
export function objectionsTo(given: KubernetesObject, minor: number | undefined, crd?: KubernetesObject): Objection[] {
  // Flux decrypts a sealed Secret before it applies it.
  const object = given.sops ? { ...given, sops: undefined, data: undefined, stringData: undefined } : given;
  const isBuiltIn = isKubernetesGroup(groupOf(object));
  const version = listAt(crd, 'spec', 'versions').find((one) =>
    object.apiVersion.endsWith(`/${stringAt(one, 'name')}`),
  );
  const schema = isBuiltIn
    ? builtInSchema(object)
    : (valueAt(version, 'schema', 'openAPIV3Schema') as Schema | undefined);
  const mayBeNewer = isBuiltIn && (minor ?? 0) > SCHEMAS_MINOR;
  const violations = [...violationsOf(object, schema ?? ANY_RESOURCE, !isBuiltIn), ...limitViolationsOf(object)];
  return [
    ...(isBuiltIn ? versionObjections(object, minor) : []),
    ...(valueAt(version, 'deprecated') === true
      ? [{ severity: 'warning' as const, message: `its CRD marks ${object.apiVersion} as deprecated` }]
      : []),
    ...violations.map(({ path, message, fix, isUnknownField }): Objection => {
      const field = formatPath(path) || undefined;
      if (!isUnknownField || !mayBeNewer) return { severity: 'error', field, message, fix };
      return { severity: 'warning', field, message: `${message} up to Kubernetes 1.${SCHEMAS_MINOR}`, fix };
    }),
  ];
}

function versionObjections({ apiVersion, kind }: KubernetesObject, minor: number | undefined): Objection[] {
  const ofKind = LIFETIMES.filter((one) => one.kind === kind);
  const own = ofKind.find((one) => one.apiVersion === apiVersion);
  const better = ofKind.findLast(
    (one) => one.removed === undefined && one !== own && isServed(one, minor ?? SCHEMAS_MINOR),
  );
  const fix = better && `use ${better.apiVersion}`;
  const what = `${kind} in ${apiVersion}`;
  if (!own) {
    if (/(alpha|beta)\d+$/.test(apiVersion) || (minor ?? 0) > SCHEMAS_MINOR) {
      return [{ severity: 'warning', message: `Kubernetes does not serve ${what} by default`, fix }];
    }
    const kinds = LIFETIMES.map((one) => one.kind);
    return [
      {
        severity: 'error',
        message: `Kubernetes has no ${what}`,
        fix: ofKind.length > 0 ? fix : didYouMean(kind, kinds),
      },
    ];
  }
  const { since, deprecated, removed, optIn } = own;
  if (removed !== undefined && removed <= (minor ?? OLDEST_MINOR)) {
    const instead =
      fix ?? (ofKind.every((one) => one.removed) ? 'remove it: no version has this kind any more' : undefined);
    return [{ severity: 'error', message: `Kubernetes 1.${removed} removed ${what}`, fix: instead }];
  }
  if (minor !== undefined && minor < since) {
    return [{ severity: 'error', message: `${what} needs Kubernetes 1.${since}, and the cluster has 1.${minor}` }];
  }
  if (optIn)
    return [
      {
        severity: 'warning',
        message: `Kubernetes does not serve ${what} by default, and 1.${removed} removes it`,
        fix,
      },
    ];
  if (deprecated === undefined || (minor ?? SCHEMAS_MINOR) < deprecated) return [];
  const end = removed === undefined ? '' : `, and 1.${removed} removes it`;
  return [{ severity: 'warning', message: `${what} is deprecated since Kubernetes 1.${deprecated}${end}`, fix }];
}
