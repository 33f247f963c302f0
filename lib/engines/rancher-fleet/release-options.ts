import { isJsonObject, type JsonObject, type JsonValue, listAt, mapAt, stringAt, valueAt } from '../../base/json';
import { secondsOf } from '../../base/schema/durations';
import type { KubernetesObject } from '../../kernel/kubernetes';
import type { Refuse } from './deployment';

/** The fields of a HelmRelease that are carried over, or that only pace Flux. Any other is refused. */
const KNOWN = {
  spec: `chart chartRef dependsOn driftDetection install interval maxHistory postRenderers releaseName serviceAccountName
    storageNamespace suspend targetNamespace timeout upgrade values valuesFrom`.split(/\s+/),
  action: `crds createNamespace disableSchemaValidation disableTakeOwnership disableWait disableWaitForJobs force
    remediation strategy timeout`.split(/\s+/),
};

/** Fleet replaces such a value with a cluster's label, whatever `disablePreProcess` says. */
const LABEL_REFERENCE = 'global.fleet.clusterLabels.';

/** A HelmRelease as fields of fleet.yaml, all but its chart. */
export function releaseOptionsOf(release: KubernetesObject, releaseName: string, refuse: Refuse): JsonObject {
  const spec = mapAt(release, 'spec');
  const [install, upgrade] = [mapAt(spec, 'install'), mapAt(spec, 'upgrade')];
  for (const field of unknownFields(spec)) refuse(field, 'remove it');
  if (install.crds === 'Skip') refuse("spec.install.crds: Skip, since it always installs a chart's crds/ folder");
  if (hasLabelReference(spec.values)) {
    refuse(`a value that starts with ${LABEL_REFERENCE}, since it would replace that`, 'reword the value');
  }
  const waits = install.disableWait !== true;
  return {
    defaultNamespace: spec.targetNamespace ?? release.metadata.namespace,
    serviceAccount: spec.serviceAccountName,
    paused: spec.suspend,
    ...driftOptionsOf(mapAt(spec, 'driftDetection')),
    helm: {
      releaseName,
      timeoutSeconds: waits ? secondsOf(stringAt(install, 'timeout') ?? stringAt(spec, 'timeout') ?? '5m') : undefined,
      waitForJobs: waits && install.disableWaitForJobs !== true,
      takeOwnership: install.disableTakeOwnership !== true,
      force: upgrade.force,
      maxHistory: spec.maxHistory,
      skipSchemaValidation: install.disableSchemaValidation,
      values: spec.values,
      valuesFrom: spec.valuesFrom && listAt(spec, 'valuesFrom').map((entry) => valuesSourceOf(entry, release, refuse)),
    },
  };
}

/** All post-renderers as one kustomization, to which Fleet adds the chart's output. */
export function kustomizationOf(release: KubernetesObject): JsonObject | undefined {
  const renderers = listAt(release, 'spec', 'postRenderers');
  const all = (key: string): JsonValue[] | undefined => {
    const items = renderers.flatMap((renderer) => listAt(renderer, 'kustomize', key));
    return items.length > 0 ? items : undefined;
  };
  const [patches, images] = [all('patches'), all('images')];
  if (!patches && !images) return undefined;
  return { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', patches, images };
}

function unknownFields(spec: JsonObject): string[] {
  const beyond = (fields: JsonObject, known: readonly string[], prefix: string): string[] =>
    Object.keys(fields).flatMap((key) => (known.includes(key) || !fields[key] ? [] : `${prefix}.${key}`));
  return [
    ...beyond(spec, KNOWN.spec, 'spec'),
    ...['install', 'upgrade'].flatMap((action) => beyond(mapAt(spec, action), KNOWN.action, `spec.${action}`)),
  ];
}

function valuesSourceOf(entry: JsonValue, release: KubernetesObject, refuse: Refuse): JsonObject {
  const { kind, name, valuesKey = 'values.yaml', targetPath, optional } = entry as JsonObject;
  if (targetPath) refuse(`valuesFrom with a targetPath (${kind} ${name})`, 'store a whole values file under the key');
  if (optional) refuse(`an optional valuesFrom (${kind} ${name})`, 'make it required');
  const reference = { name, namespace: release.metadata.namespace, key: valuesKey };
  return kind === 'Secret' ? { secretKeyRef: reference } : { configMapKeyRef: reference };
}

function driftOptionsOf(drift: JsonObject): JsonObject {
  const comparePatches = listAt(drift, 'ignore').map((rule) => {
    const { group, version = 'v1', kind = '*', name, namespace } = mapAt(rule, 'target');
    const apiVersion = group === '' ? version : `${group ?? '*'}/${version}`;
    return { apiVersion, kind, name, namespace, jsonPointers: valueAt(rule, 'paths') };
  });
  return {
    correctDrift: drift.mode === 'enabled' ? { enabled: true } : undefined,
    diff: comparePatches.length > 0 ? { comparePatches } : undefined,
  };
}

/** Fleet replaces only the values of maps, at any depth, and no item of a list. */
function hasLabelReference(value: JsonValue | undefined): boolean {
  if (Array.isArray(value)) return value.some(hasLabelReference);
  if (!isJsonObject(value)) return false;
  return Object.values(value).some((item) =>
    typeof item === 'string' ? item.startsWith(LABEL_REFERENCE) : hasLabelReference(item),
  );
}
