import type { PodIdentity, ReleaseOverrides } from '../../addon';
import { OBJSTORE_KEY } from './object-store';

export const PROMETHEUS_NAMESPACE = 'monitoring';
export const SIDECAR_SERVICE = 'prometheus-prometheus-thanos';
export const SIDECAR_PORT = 10901;

/** Where Thanos finds the sidecar of its own cluster. */
export const LOCAL_SIDECAR = `${SIDECAR_SERVICE}.${PROMETHEUS_NAMESPACE}.svc:${SIDECAR_PORT}`;

export interface SidecarPrometheusOptions {
  /** Labels every series. */
  readonly cluster: string;
  readonly objectStoreSecret: string;
  readonly identity?: PodIdentity;
  /** Whether Thanos reads the sidecar from another cluster. */
  readonly exposed: boolean;
  /** With it the sidecar takes only callers that hold the same certificate. */
  readonly tlsSecret?: string;
  readonly nodeExporter: boolean;
  readonly kubeStateMetrics: boolean;
  readonly releaseName?: string;
  readonly overrides?: ReleaseOverrides;
}

/**
 * Has the chart make the hub's Secret on the member. Flux lays the file over the values as YAML, whereas a `targetPath`
 * would cut it at its first comma.
 */
export function carriedObjectStore(name: string): string {
  return [
    'apiVersion: v1',
    'kind: Secret',
    `metadata: {name: ${JSON.stringify(name)}, namespace: ${PROMETHEUS_NAMESPACE}}`,
    `data: {${OBJSTORE_KEY}: {{ pick .Values "type" "config" "prefix" | toYaml | b64enc | quote }} }\n`,
  ].join('\n');
}
