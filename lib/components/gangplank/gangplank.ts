import { createHash } from 'node:crypto';
import { Construct } from 'constructs';
import {
  addSizing,
  definedOf,
  environmentOf,
  type JsonObject,
  type Placement,
  preferApart,
  profileOf,
  resourcesFor,
  type Sizing,
  toYaml,
  Unit,
  useImage,
  usePullSecrets,
  WebEndpoint,
} from '../../addon';
import { DEX_NAMESPACE } from '../dex/chart';
import type { OidcKubernetesAuth } from './props';
import type { GangplankSecrets } from './secrets';

/** Its makers' chart is in no repository, so the objects are ours. */
const IMAGE = 'registry.sighup.io/fury/gangplank:1.2.0';
const NAME = 'gangplank';
const SERVICE = 'gangplank-svc';
const SERVICE_PORT = 80;
const FOLDER = '/etc/gangplank';
const CONFIG_FILE = 'gangplank.yml';
const CA_FILE = 'oidc-ca.crt';
const SCOPES = ['openid', 'profile', 'email', 'offline_access', 'groups'];

const namespace = DEX_NAMESPACE;
const labels = { app: NAME };

/** Its sessions are in cookies, so any replica serves any user. */
const SIZING: Sizing = {
  kind: 'Deployment',
  priority: ['template.spec.priorityClassName'],
  workloads: [{ replicas: [1, 1, 2] }],
  defaults: ({ profile }) => ({ 'template.spec.affinity': profile === 'ha' ? preferApart(labels) : undefined }),
};

export interface GangplankOptions {
  readonly config: OidcKubernetesAuth;
  readonly secrets: GangplankSecrets;
  readonly host: string;
  readonly ingressClass?: string;
  readonly placement: Placement;
  readonly issuerUrl: string;
  readonly trustedCa?: string;
}

export function gangplankRedirectUri(host: string): string {
  return `https://${host}/callback`;
}

/** Gangplank, the page that gives a kubeconfig to whoever signs in through Dex. */
export class Gangplank extends Construct {
  constructor(scope: Construct, options: GangplankOptions) {
    super(scope, NAME);
    addSizing(this, SIZING);
    const { host, ingressClass, trustedCa } = options;
    const metadata = { name: NAME, namespace, labels };
    const data = { [CONFIG_FILE]: toYaml(this.settings(options)), [CA_FILE]: trustedCa || undefined };
    const annotations = { 'checksum/settings': createHash('sha256').update(JSON.stringify(data)).digest('hex') };
    const template = { metadata: { labels, annotations }, spec: this.pod(options) };
    new Unit(this, NAME).add(
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data },
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata: { ...metadata, name: SERVICE },
        spec: { selector: labels, ports: [{ name: 'http', port: SERVICE_PORT, targetPort: 'http' }] },
      },
    );
    new WebEndpoint(this, NAME, {
      namespace,
      service: SERVICE,
      port: SERVICE_PORT,
      host,
      override: { ingressClass },
      ownLogin: true,
      external: true,
      title: 'Kubeconfig',
    });
  }

  private settings({ config, host, issuerUrl, trustedCa }: GangplankOptions): JsonObject {
    const { cluster = 'kubernetes', common } = environmentOf(this);
    const ca = trustedCa ? `${FOLDER}/${CA_FILE}` : undefined;
    return definedOf({
      clusterName: cluster,
      apiServerURL: `https://${common.apiServerAddress}`,
      authorizeURL: `${issuerUrl}/auth`,
      tokenURL: `${issuerUrl}/token`,
      redirectURL: gangplankRedirectUri(host),
      clientID: config.clientID,
      scopes: config.scopes?.length ? config.scopes : SCOPES,
      usernameClaim: config.usernameClaim || 'email',
      namespace: config.namespace || undefined,
      removeCAFromKubeconfig: config.removeCAFromKubeconfig,
      trustedCAPath: ca,
      // kubectl calls Dex too, to refresh its token.
      idpCAPath: ca,
    });
  }

  private pod({ secrets, placement }: GangplankOptions): JsonObject {
    const probe = { httpGet: { path: '/', port: 'http' }, timeoutSeconds: 3 };
    const container = {
      name: NAME,
      image: useImage(this, IMAGE).reference,
      command: [NAME, '-config', `${FOLDER}/${CONFIG_FILE}`],
      env: [
        { name: 'GANGPLANK_CONFIG_CLIENT_SECRET', valueFrom: { secretKeyRef: secrets.clientSecret } },
        { name: 'GANGPLANK_CONFIG_SESSION_SECURITY_KEY', valueFrom: { secretKeyRef: secrets.sessionSecurityKey } },
      ],
      ports: [{ name: 'http', containerPort: 8080 }],
      livenessProbe: probe,
      readinessProbe: probe,
      resources: { ...resourcesFor(profileOf(this), '100m', '100Mi'), limits: { memory: '100Mi' } },
      securityContext: {
        allowPrivilegeEscalation: false,
        readOnlyRootFilesystem: true,
        capabilities: { drop: ['ALL'] },
      },
      volumeMounts: [{ name: 'config', mountPath: FOLDER, readOnly: true }],
    };
    return {
      ...placement,
      // The account has no role. Its volume brings the cluster's certificate authority, for the kubeconfig.
      serviceAccountName: NAME,
      enableServiceLinks: false,
      imagePullSecrets: usePullSecrets(this, namespace),
      securityContext: { runAsNonRoot: true, runAsUser: 65532, seccompProfile: { type: 'RuntimeDefault' } },
      containers: [container],
      volumes: [{ name: 'config', configMap: { name: NAME } }],
    };
  }
}
