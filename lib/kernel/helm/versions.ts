import type { Construct } from 'constructs';
import { mapAt, stringAt, valueAt } from '../../base/json';
import { withValue } from '../../base/with-value';
import { environmentOf } from '../environment';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../kubernetes';
import type { Entry } from '../model';
import { treeAppOf } from '../tree-app';
import { isArchiveUrl } from './names';

const EXACT = /^=?\s*v?\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/;
const TEMPLATE = ['spec', 'chart', 'spec'];

/** The version that the cluster's `charts` gives a chart, which wins over any other. */
export function chartVersionOf(scope: Construct, name: string): string | undefined {
  return stringAt(environmentOf(scope).charts, name);
}

/** Gives each HelmRelease, however it was written or patched, the one version that `charts` or the lock has for it. */
export function pinVersions(scope: Construct, entries: readonly Entry[]): readonly Entry[] {
  return entries.map((entry) => {
    const { object, release } = entry;
    const source = apiOf(object) === HELM_RELEASE ? repositoryOf(object, entries) : undefined;
    if (!source) return entry;
    const name = stringAt(object, ...TEMPLATE, 'chart') ?? '';
    if (isArchiveUrl(name) || name.includes('@sha256:')) return entry;
    const written = stringAt(object, ...TEMPLATE, 'version');
    // A `Release` has read `charts` already, and a patch may have changed its version since.
    const range = (release ? undefined : chartVersionOf(scope, name)) ?? (written || '*');
    const withVersion = (version: string): KubernetesObject =>
      withValue(object, [...TEMPLATE, 'version'], version) as KubernetesObject;
    // Flux fills a variable in.
    if (EXACT.test(range) || range.includes('${')) return { ...entry, object: withVersion(range) };
    const url = stringAt(source, 'spec', 'url') ?? '';
    const repository = (release?.repository ?? url).replace(/\/$/, '');
    const plainHttp = valueAt(source, 'spec', 'insecure') === true;
    const lock = treeAppOf(scope)?.lock;
    const pin = lock?.pinOf({ repository, name, range, url, plainHttp });
    if (pin) return { ...entry, object: withVersion(pin.version), pin };
    entry.unit.report.warn(
      `chart ${name} has ${range === '*' ? 'no version' : `the range ${range}`}, so a new version installs with no commit`,
      lock ? 'run flotilla lock, or give one version' : 'give one version',
    );
    return range === '*' && !written ? entry : { ...entry, object: withVersion(range) };
  });
}

function repositoryOf(release: KubernetesObject, entries: readonly Entry[]): KubernetesObject | undefined {
  const { kind, name, namespace = release.metadata.namespace } = mapAt(release, ...TEMPLATE, 'sourceRef');
  if (kind !== 'HelmRepository') return undefined;
  return entries.find(
    ({ object }) => object.kind === kind && object.metadata.name === name && object.metadata.namespace === namespace,
  )?.object;
}
