import { Kustomization } from '../../imports/kustomize.toolkit.fluxcd.io';
import { deepMerge } from '../base/json';
import { toYaml } from '../base/yaml/writer';
import { pathInSource, type TreeSource } from '../kernel/host';
import { FLUX_NAMESPACE, type KubernetesObject, objectOf } from '../kernel/kubernetes';
import type { UnitModel } from '../kernel/model';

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
      prune: !unit.kept,
      wait: true,
      dependsOn: unit.dependsOn.length > 0 ? unit.dependsOn.map((name) => ({ name })) : undefined,
      decryption: unit.info.sopsFiles.size > 0 ? { provider: 'sops', secretRef: { name: SOPS_KEY_SECRET } } : undefined,
    },
  });
  const spec = unit.info.kustomization;
  return spec ? (deepMerge(object, { spec }) as KubernetesObject) : object;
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
export function kustomizationFile(resources: readonly string[]): string {
  return toYaml({ apiVersion: 'kustomize.config.k8s.io/v1beta1', kind: 'Kustomization', resources });
}
