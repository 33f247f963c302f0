import {
  type ChartFacts,
  type ChartImage,
  type ChartOverride,
  type CommonProps,
  deepMerge,
  type JsonObject,
  nest,
  parseImage,
  type RepositoryChart,
  type StringMap,
} from '../addon';
import { type FleetPart, type KuratorVersions, wantsKuratorVersions } from './kurator/fleet-part';

export const BITNAMI_CHARTS = 'oci://registry-1.docker.io/bitnamicharts';

/** Thanos' own build of the version in Bitnami's pinned charts, which pass it arguments and no command. */
export const THANOS_IMAGE = 'quay.io/thanos/thanos:v0.31.0';

/** Whether a plugin installs Bitnami's chart: as one of Kurator's versions, or because its version or repository is named. */
export function choosesBitnami(
  chart: RepositoryChart,
  part: FleetPart & KuratorVersions,
  override: ChartOverride = {},
  versions: StringMap = {},
): boolean {
  const isNamed =
    (versions[chart.name] ?? override.version) === chart.version || override.repository?.includes('bitnami');
  return isNamed || wantsKuratorVersions(part);
}

/** An image of one of Bitnami's charts, by the path of its map of `registry`, `repository` and `tag`. */
export interface BitnamiImage {
  readonly key: string;
  /** The image that the pinned chart asks for, which Bitnami has withdrawn. */
  readonly withdrawn: string;
  /** @default - the frozen copy under `bitnamilegacy` */
  readonly replacement?: string;
}

/** The images of a chart, and the values that replace the withdrawn ones. Another version has other tags, so it gets none. */
export function bitnamiImages(
  list: readonly BitnamiImage[],
  pinned: boolean,
): { images: ChartImage[]; repairs: JsonObject } {
  const chosen = list.map(({ key, withdrawn, replacement = withdrawn.replace('/bitnami/', '/bitnamilegacy/') }) => ({
    key,
    image: pinned ? replacement : withdrawn,
  }));
  const repairs = chosen.map(({ key, image }) => {
    const { registry, path, tag } = parseImage(image);
    return nest(key, { registry, repository: path, tag });
  });
  return {
    images: chosen.map(({ key, image }) => ({ image, registryKeys: [`${key}.registry`] })),
    repairs: pinned ? deepMerge(...repairs) : {},
  };
}

export const bitnamiPullSecret: ChartFacts['pullSecretValues'] = (name) => ({ global: { imagePullSecrets: [name] } });

export function bitnamiStorage({ storageClass }: CommonProps): JsonObject {
  return storageClass === undefined ? {} : { global: { storageClass } };
}

export const BITNAMI_FIX = 'set kuratorVersions to false, for a maintained chart with other values';

export function bitnamiAdvisory({ name, version }: RepositoryChart): ChartFacts['advisory'] {
  return {
    message: `Bitnami has withdrawn the images of chart ${name} ${version}, so frozen copies that get no fixes are used in their place`,
    fix: BITNAMI_FIX,
  };
}
