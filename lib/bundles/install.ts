import type { Construct } from 'constructs';
import type { SeparateChart } from '../addon';
import {
  apiOf,
  deepMerge,
  definedOf,
  describeObject,
  engineCapabilities,
  environmentOf,
  groupOf,
  isBuiltInGroup,
  type KubernetesObject,
  labelOf,
  mapAt,
  type Unit,
} from '../addon';
import { addUserObjects, type UserObjectsOptions } from '../patches/user-objects';
import { isStorageChart } from '../plugins/helm/storage-charts';
import { applicationOptions, warnOfLostApplicationOptions } from './application-options';
import { addRelease } from './bundle-release';
import { type BundleJob, type Content, manifestPaths } from './content';
import { isAwaited, labelsOf, placeBundle } from './dependencies';
import { ignoreRulesOf } from './drift';
import { kustomizationSpec, releaseSpec, type Shape, waitSpec, warnOfLostOptions } from './flux-options';
import { FLEET_FILES } from './folder';
import { addImageScans } from './image-scans';
import { nativeOptions, warnOfLostNativeOptions } from './native-options';
import { customizesNamespace, namespaceMakerOf, placeObjects, withNamespace } from './placement';
import type { BundleCluster } from './props';
import { MANIFEST_FILE } from './raw-manifests';
import { customizationsOf } from './targeting';
import { valuesOf } from './values';

/** Makes the units of a bundle that a cluster gets. */
export function install(
  scope: Construct,
  job: BundleJob,
  content: Content,
  cluster: BundleCluster,
  ownUnits: SeparateChart['units'],
): void {
  const { name, config, resolved, report } = job;
  const { chart } = content;
  const { keepResources, deleteCRDResources } = resolved.options;
  const engine = engineCapabilities(scope);
  const isNative = engine?.runsBundles ?? false;
  const asApplication = engine?.installsWithHelm === false;
  const byFlux = !isNative && !asApplication;
  const maker = namespaceMakerOf(resolved, !isNative || customizesNamespace(config));
  const objects = withNamespace(scope, placeObjects(content.objects, resolved), resolved, maker);
  const shape = {
    hasChart: chart !== undefined,
    hasManifests: objects.length > 0 || ownUnits.length > 0,
    paused: Boolean(config.paused || (!isNative && cluster.paused)),
  };
  const ignore = byFlux ? ignoreRulesOf(resolved, objects) : [];
  if (byFlux) warnOfLostOptions(job, shape);
  else if (asApplication) warnOfLostApplicationOptions(job, shape);
  else warnOfLostNativeOptions(job);
  if (!chart) warnOfUnusedValues(job);
  if (!chart && isEmpty(job)) report.warn(`bundle ${name} installs nothing`, 'add manifests or a chart, or remove it');
  if (!engine) checkOutsideFleetApp(scope, job, shape, objects);

  const { values = {}, leftToFleet } = chart ? valuesOf(job, cluster) : {};
  const labels = labelsOf(name, config, cluster);
  const shared: UserObjectsOptions = {
    keep: keepResources,
    dataProtection: deleteCRDResources ? { unprotect: [{ kind: 'CustomResourceDefinition' }] } : undefined,
    chartOnly: !config.constructs,
    commitSecrets: config.commitSecrets,
    kustomization: byFlux ? kustomizationSpec(job, shape) : undefined,
    metadata: { labels: config.labels, annotations: config.annotations },
    fleetYaml: isNative ? deepMerge(nativeOptions(job, shape.paused), { helm: leftToFleet }) : undefined,
    ...(asApplication && applicationOptions(job, shape)),
    sources: objects.some(({ sops }) => sops) ? manifestPaths(job.folder) : [],
    existingNamespace: maker === 'tree' ? undefined : resolved.namespace,
  };
  // Custom resources get their own unit: in the release's unit, one whose CRD the chart installs would block both.
  const apart = chart && !isNative ? objects.filter(isCustom) : [];
  const units = addUserObjects(
    scope,
    labelOf('bundle', name),
    objects.filter((object) => !apart.includes(object)),
    {
      ...shared,
      provides: content.provides,
      providesStorage: config.providesStorage ?? ((chart && isStorageChart(chart)) || undefined),
    },
  );
  if (apart.length > 0) units.push(...addUserObjects(scope, labelOf('bundle', name, 'resources'), apart, shared));
  for (const unit of ownUnits) units.push(...addOwnUnit(scope, job, unit, shared));
  const placed = {
    name,
    labels,
    wants: config.dependsOn ?? [],
    report,
    units: units.map(({ unitName }) => unitName),
  };
  placeBundle(scope, placed);
  if (byFlux) addImageScans(scope, job);
  if (!chart) return;
  addRelease(units[0], job, {
    chart,
    values,
    postRenderers: content.postRenderers,
    createNamespace: maker === 'tree',
    fluxSpec: byFlux ? releaseSpec(job, shape, ignore) : asApplication ? {} : undefined,
    final: byFlux ? (built) => ({ spec: waitSpec(job, isAwaited(placed, built)) }) : undefined,
  });
}

/** A unit from the bundle's `constructs` gets the bundle's options, and its own props win over them. */
function addOwnUnit(
  scope: Construct,
  { resolved }: BundleJob,
  { name, props, objects }: SeparateChart['units'][number],
  shared: UserObjectsOptions,
): Unit[] {
  return addUserObjects(scope, name, placeObjects(objects, resolved), {
    ...shared,
    ...definedOf(props),
    kustomization: shared.kustomization && deepMerge(shared.kustomization, props.kustomization),
    application: shared.application && deepMerge(shared.application, props.application),
    fleetYaml:
      shared.fleetYaml && deepMerge({ ...shared.fleetYaml, name: undefined, imageScans: undefined }, props.fleetYaml),
    sources: [],
  });
}

function isCustom(object: KubernetesObject): boolean {
  return !isBuiltInGroup(groupOf(object));
}

/** Whether the bundle is empty for every cluster. One that has only overlays may be empty for some, which is fine. */
function isEmpty({ config, folder }: BundleJob): boolean {
  const hasManifests = [...folder.files].some((file) => MANIFEST_FILE.test(file) && !FLEET_FILES.includes(file));
  return (
    !hasManifests &&
    !config.constructs &&
    !customizationsOf(config).some(({ target }) => target.helm?.chart || target.helm?.repo)
  );
}

function warnOfUnusedValues({ resolved }: BundleJob): void {
  for (const { options, report } of resolved.layers) {
    for (const field of ['values', 'valuesFiles', 'valuesFrom', 'templateValues'] as const) {
      if (Object.keys(options.helm?.[field] ?? {}).length === 0) continue;
      report.at('helm', field).warn('has no effect: the bundle has no chart, and nothing under templates/ to fill in');
    }
  }
}

/** A stock chart has no Flux Kustomization of ours, and no folder for secrets. */
function checkOutsideFleetApp(
  scope: Construct,
  { config, resolved, report }: BundleJob,
  { hasManifests }: Shape,
  objects: readonly KubernetesObject[],
): void {
  const { serviceAccount, keepResources } = resolved.options;
  const forManifests = hasManifests && { paused: config.paused, serviceAccount, keepResources };
  for (const [field, value] of Object.entries({ dependsOn: config.dependsOn?.length, ...forManifests })) {
    if (value) report.at(field).warn("is a setting of the bundle's Flux Kustomization, which only FleetApp writes");
  }
  const { cluster, allowLiteralSecrets } = environmentOf(scope);
  if (cluster !== undefined || allowLiteralSecrets || config.commitSecrets) return;
  for (const object of objects.filter((one) => apiOf(one) === '/Secret' && !one.sops)) {
    if (Object.keys({ ...mapAt(object, 'data'), ...mapAt(object, 'stringData') }).length === 0) continue;
    report.error(
      `${describeObject(object)} holds data, which would be written into the chart's file`,
      'use FleetApp, or set commitSecrets',
    );
  }
}
