import { Kustomization } from '../../../imports/kustomize.toolkit.fluxcd.io';
import { deepMerge, type JsonObject, type JsonValue, listAt, stringAt } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { FLUX_NAMESPACE, type KubernetesObject, NEVER_PRUNE, objectOf } from '../../kernel/kubernetes';
import type { UnitModel } from '../../kernel/model';
import { annotated, choiceFor, rulesOf } from '../../kernel/protection/marks';
import { SECRETS_UNIT } from '../../kernel/secrets/secrets';
import { pathInSource, type TreeSource } from '../../kernel/tree-app';
import { parseObjects } from '../parse-objects';

/** The Secret in Flux's namespace that holds the cluster's age key. */
export const SOPS_KEY_SECRET = 'sops-age';

const [interval, retryInterval, timeout] = ['10m', '1m', '5m'] as const;

/** The Flux Kustomization that applies a unit's folder once the units before it are ready. */
export function unitKustomization(cluster: string, unit: UnitModel, source: TreeSource): KubernetesObject {
  const { fluxNamespace = FLUX_NAMESPACE } = unit.info;
  const object: KubernetesObject = objectOf(Kustomization, {
    metadata: { name: unit.name, namespace: fluxNamespace, ...unit.info.metadata },
    spec: {
      interval,
      retryInterval,
      timeout,
      path: pathInSource(source, cluster, 'units', unit.name),
      sourceRef: {
        kind: source.kind,
        name: source.name,
        namespace: fluxNamespace === FLUX_NAMESPACE ? undefined : FLUX_NAMESPACE,
      },
      // Data is protected object by object. A unit of sealed files alone has nothing else that could leave.
      prune: !(unit.name === SECRETS_UNIT && unit.entries.length === 0 && unit.info.sopsFiles.size > 0),
      wait: true,
      dependsOn: unit.dependsOn.length > 0 ? unit.dependsOn.map((name) => ({ name })) : undefined,
      decryption:
        unit.info.sopsFiles.size > 0
          ? { provider: 'sops', secretRef: needsKeySecret(unit) ? { name: SOPS_KEY_SECRET } : undefined }
          : undefined,
    },
  });
  const { force: _, ...spec } = unit.info.kustomization ?? {};
  return deepMerge(
    object,
    { spec: { deletionPolicy: unit.kept ? 'Orphan' : undefined } },
    { spec },
  ) as KubernetesObject;
}

/** A file that a KMS key can open needs no key on the cluster: kustomize-controller uses its own workload identity. */
export function needsKeySecret(unit: UnitModel): boolean {
  return sealedObjects(unit).some((object) =>
    ['kms', 'gcp_kms', 'azure_kv'].every((kind) => listAt(object, 'sops', kind).length === 0),
  );
}

function sealedObjects({ info, name }: UnitModel): KubernetesObject[] {
  return [...info.sopsFiles.values()].flatMap((file) => parseObjects(Buffer.from(file).toString(), name));
}

/** A unit's objects. Flux's `force` deletes what it cannot update, so it is set on each object that is not protected. */
export function unitObjects({ entries, info }: UnitModel): KubernetesObject[] {
  const objects = entries.map(({ object }) => object);
  if (info.kustomization?.force !== true) return objects;
  const force = { 'kustomize.toolkit.fluxcd.io/force': 'enabled' };
  return objects.map((object) => (choiceFor(object) ? object : annotated(object, force)));
}

const SEALED_FILE_MARK = toYaml({ apiVersion: 'v1', kind: 'Any', metadata: { name: 'any', annotations: NEVER_PRUNE } });

/** Protects the objects of a unit's encrypted files. Those must stay byte for byte, so the mark is a patch. */
export function sealedFileMarks(unit: UnitModel): JsonObject[] {
  const rules = rulesOf(unit.info.dataProtection);
  return sealedObjects(unit)
    .filter((object) => choiceFor(object, rules) !== false)
    .map(({ kind, metadata }) => ({ patch: SEALED_FILE_MARK, target: { kind, name: metadata.name } }));
}

export function isSealedFileMark(patch: JsonValue): boolean {
  return stringAt(patch, 'patch') === SEALED_FILE_MARK;
}

/** The one Kustomization that the user applies. It does not wait, so a stuck unit never holds back the next commit. */
export function rootKustomization(cluster: string, source: TreeSource): KubernetesObject {
  return objectOf(Kustomization, {
    metadata: { name: 'flotilla', namespace: FLUX_NAMESPACE },
    spec: {
      interval,
      retryInterval,
      timeout,
      path: pathInSource(source, cluster, 'flux'),
      sourceRef: { kind: source.kind, name: source.name },
      prune: true,
    },
  });
}

/** The text of a folder's kustomization.yaml. */
export function kustomizationFile(resources: readonly string[], patches: readonly JsonObject[] = []): string {
  const head = { apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization' };
  return toYaml({ ...head, resources, patches: patches.length > 0 ? patches : undefined });
}
