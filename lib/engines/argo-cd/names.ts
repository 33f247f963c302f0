import type { HelmNames } from '../../kernel/helm/names';

export const ARGO_API = 'argoproj.io/v1alpha1';
export const DEFAULT_NAMESPACE = 'argocd';
/** Argo CD's address for the cluster that it runs on. */
export const OWN_CLUSTER = 'https://kubernetes.default.svc';

export const SYNC_OPTIONS = 'argocd.argoproj.io/sync-options';
export const COMPARE_OPTIONS = 'argocd.argoproj.io/compare-options';
export const SYNC_WAVE = 'argocd.argoproj.io/sync-wave';
export const RENDER_PATHS = 'argocd.argoproj.io/manifest-generate-paths';
/** With it, an Application takes its objects along when it is deleted. */
export const CASCADE = 'resources-finalizer.argocd.argoproj.io/background';

/** Our labels on an Application. */
export const LABELS = { cluster: 'flotilla/cluster', unit: 'flotilla/unit' } as const;

/** Our annotations on an Application. */
export const NOTES = {
  /** The release that it stands for, as `namespace/name`. */
  release: 'flotilla/release',
  /** The releases that this one waits for, likewise and with commas between them. */
  dependsOn: 'flotilla/depends-on',
  /** Present if another Application waits for it. */
  awaited: 'flotilla/awaited',
  /** The seconds for which it may hold up the root, or a newer commit. */
  timeout: 'flotilla/timeout',
  /** Changes with the Application. Argo CD would not notice a field that was only removed. */
  digest: 'flotilla/digest',
} as const;

/** A release's folder, and the end of its Application's name. It stays the same when the release moves to another unit. */
export function releaseId({ releaseName, targetNamespace }: HelmNames): string {
  return `${releaseName}.${targetNamespace}`;
}

/** No cluster, unit or namespace has a dot in its name, so no two Applications of one Argo CD share a name. */
export function applicationName(cluster: string, id: string): string {
  return `${cluster}.${id}`;
}

/** No unit may be called `flotilla`. */
export function rootName(cluster: string): string {
  return applicationName(cluster, 'flotilla');
}

export function projectName(cluster: string): string {
  return `flotilla-${cluster}`;
}
