import { stringAt } from '../../base/json';
import { shorten } from '../../base/names';
import type { KubernetesObject } from '../kubernetes';

export const LONGEST_RELEASE_NAME = 53;

/** The names under which Helm installs a HelmRelease. Flux uninstalls the release when one of them changes. */
export interface HelmNames {
  readonly releaseName: string;
  readonly targetNamespace: string;
  readonly storageNamespace: string;
}

/** The names that a HelmRelease gives, and Flux's defaults for those that it leaves out. */
export function helmNamesOf(release: KubernetesObject): HelmNames {
  const { name, namespace = 'default' } = release.metadata;
  const target = stringAt(release, 'spec', 'targetNamespace');
  const releaseName = stringAt(release, 'spec', 'releaseName') ?? (target ? `${target}-${name}` : name);
  return {
    releaseName: shorten(releaseName, LONGEST_RELEASE_NAME),
    targetNamespace: target ?? namespace,
    storageNamespace: stringAt(release, 'spec', 'storageNamespace') ?? namespace,
  };
}

/** Whether a release's chart is the address of an archive, which only some engines install from. */
export function isArchiveUrl(chart: string): boolean {
  return /^(https?::)?https?:\/\//.test(chart);
}
