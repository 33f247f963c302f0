import type { Construct } from 'constructs';
import { environmentOf, FLUX_NAMESPACE, type JsonObject, labelOf, requireSecret, Unit } from '../addon';
import type { BundleJob } from './content';
import type { ImageScan } from './props';

const apiVersion = 'image.toolkit.fluxcd.io/v1';

/** Adds Flux's objects that watch for tags, in a unit of their own, since their controller may be missing. */
export function addImageScans(scope: Construct, { name: bundle, config, report }: BundleJob): void {
  const scans = (config.imageScans ?? []).filter(({ image }) => image);
  if (scans.length === 0) return;
  if (environmentOf(scope).drivenBy) {
    report.at('imageScans').warn('has no effect on a cluster with no Flux of its own', 'scan on the hub');
    return;
  }
  report.advise(
    'imageScans needs Flux 2.7 or later with its image-reflector-controller, and finds new tags without applying them',
    'see "Image scans" in docs/bundles.md',
  );
  const unit = new Unit(scope, labelOf('bundle', bundle, 'images'), { foreign: false });
  for (const { image: reference = '', tagName = '', interval = '15m', secretRef, suspend, policy } of scans) {
    // Fleet ignores a tag or a digest, and Flux refuses it.
    const image = reference.replace(/(:[\w.-]+)?(@.*)?$/, '');
    const metadata = { name: labelOf(bundle, tagName), namespace: FLUX_NAMESPACE };
    unit.add(
      { apiVersion, kind: 'ImageRepository', metadata, spec: { image, interval, secretRef, suspend } },
      {
        apiVersion,
        kind: 'ImagePolicy',
        metadata,
        spec: { imageRepositoryRef: { name: metadata.name }, policy: policyOf(policy) },
      },
    );
    if (!secretRef) continue;
    requireSecret(scope, {
      namespace: FLUX_NAMESPACE,
      name: secretRef.name,
      type: 'kubernetes.io/dockerconfigjson',
      keys: ['.dockerconfigjson'],
      description: `The login with which Flux lists the tags of ${image}`,
      from: 'user',
    });
  }
}

function policyOf({ semver, alphabetical }: ImageScan['policy'] = {}): JsonObject {
  if (semver || !alphabetical) return { semver: { range: semver?.range || '*' } };
  // Fleet's desc and Flux's asc both pick the greatest tag.
  return { alphabetical: { order: /^(desc)?$/i.test(alphabetical.order ?? '') ? 'asc' : 'desc' } };
}
