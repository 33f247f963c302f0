import type { k8s } from 'cdk8s-plus-28';
import { deepMerge, type KubernetesObject, kube, type Placement } from '../../addon';

/** The chart is abandoned, so the objects are ours. */
export const POMERIUM_IMAGE = 'docker.io/pomerium/pomerium:nonroot-v0.33.1';
export const POMERIUM_SERVICE = { namespace: 'pomerium', service: 'pomerium', port: 80 };
export const POMERIUM_LABELS = { app: 'pomerium' };
export const HTTP_PORT = 8080;
export const METRICS_PORT = 9090;
export const SETTINGS_CONFIG_MAP = 'pomerium';
export const ROUTES_CONFIG_MAP = 'pomerium-policy';
export const ROUTES_FILE = 'policy.yml';

const NONROOT = 65532;
const CONFIG_FOLDER = '/etc/pomerium';
const metadata = { name: POMERIUM_SERVICE.service, namespace: POMERIUM_SERVICE.namespace, labels: POMERIUM_LABELS };

export interface PomeriumPod {
  readonly image: string;
  readonly imagePullSecrets?: k8s.LocalObjectReference[];
  readonly placement: Placement;
  readonly env: k8s.EnvVar[];
  /** A checksum of the settings. Unlike the routes, they are read only at startup. */
  readonly checksum: string;
}

export function pomeriumDeployment({
  image,
  imagePullSecrets,
  placement,
  env,
  checksum,
}: PomeriumPod): KubernetesObject {
  const { KubeDeployment, IntOrString, Quantity } = kube();
  const ping = { httpGet: { path: '/ping', port: IntOrString.fromString('http') }, timeoutSeconds: 5 };
  const container: k8s.Container = {
    name: 'pomerium',
    image,
    args: ['--config', `${CONFIG_FOLDER}/${ROUTES_FILE}`],
    envFrom: [{ configMapRef: { name: SETTINGS_CONFIG_MAP } }],
    env,
    ports: [
      { name: 'http', containerPort: HTTP_PORT },
      { name: 'metrics', containerPort: METRICS_PORT },
    ],
    startupProbe: { ...ping, periodSeconds: 5, failureThreshold: 60 },
    livenessProbe: ping,
    readinessProbe: ping,
    resources: {
      requests: { cpu: Quantity.fromString('100m'), memory: Quantity.fromString('256Mi') },
      limits: { memory: Quantity.fromString('1Gi') },
    },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [
      { name: 'routes', mountPath: CONFIG_FOLDER, readOnly: true },
      { name: 'tmp', mountPath: '/tmp' },
    ],
  };
  const deployment = KubeDeployment.manifest({
    metadata,
    spec: {
      // Sessions are kept in memory.
      replicas: 1,
      selector: { matchLabels: POMERIUM_LABELS },
      template: {
        metadata: { labels: POMERIUM_LABELS, annotations: { 'checksum/settings': checksum } },
        spec: {
          automountServiceAccountToken: false,
          enableServiceLinks: false,
          imagePullSecrets,
          securityContext: {
            runAsNonRoot: true,
            runAsUser: NONROOT,
            runAsGroup: NONROOT,
            seccompProfile: { type: 'RuntimeDefault' },
          },
          containers: [container],
          volumes: [
            { name: 'routes', configMap: { name: ROUTES_CONFIG_MAP } },
            { name: 'tmp', emptyDir: {} },
          ],
        },
      },
    },
  });
  return deepMerge(deployment, { spec: { template: { spec: placement } } }) as KubernetesObject;
}

export function pomeriumService(): KubernetesObject {
  const { KubeService, IntOrString } = kube();
  const port = { name: 'http', port: POMERIUM_SERVICE.port, targetPort: IntOrString.fromString('http') };
  return KubeService.manifest({ metadata, spec: { selector: POMERIUM_LABELS, ports: [port] } });
}
