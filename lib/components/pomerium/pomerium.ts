import { createHash } from 'node:crypto';
import type { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  type BuiltCluster,
  ensureNamespace,
  type JsonObject,
  type KubernetesObject,
  openOn,
  type Placement,
  type Reporter,
  refuseCredentials,
  reveal,
  type StringMap,
  scrapedOn,
  settle,
  ssoRoutes,
  toYaml,
  Unit,
  useImage,
  usePullSecrets,
  useSecret,
  WebEndpoint,
} from '../../addon';
import { addPomeriumMonitors } from './monitors';
import {
  HTTP_PORT,
  METRICS_PORT,
  POMERIUM_IMAGE,
  POMERIUM_LABELS,
  POMERIUM_SERVICE,
  pomeriumDeployment,
  pomeriumService,
  ROUTES_CONFIG_MAP,
  ROUTES_FILE,
  SETTINGS_CONFIG_MAP,
} from './objects';
import type { PomeriumConfig } from './props';
import { ANYONE_SIGNED_IN, builtInRoutes, NOBODY, splitRoutes } from './routes';
import { SECRET_VARIABLES, usePomeriumSecrets } from './secrets';
import { POMERIUM_SIZING } from './sizing';
import { userRoutes } from './user-routes';

/** What the identity provider knows Pomerium as. */
export const POMERIUM_CLIENT_ID = 'pomerium';

const { namespace } = POMERIUM_SERVICE;

export interface PomeriumOptions {
  readonly config: PomeriumConfig;
  /** At `config`. */
  readonly report: Reporter;
  readonly host: string;
  readonly ingressClass?: string;
  readonly placement: Placement;
  readonly issuerUrl: string;
  /** Anyone can get an account that the issuer accepts, so a login alone proves nothing. */
  readonly signsInAnyone: boolean;
  readonly trustedCa?: string;
}

/** Pomerium, the proxy that signs users in before it passes them to a UI. */
export class Pomerium extends Construct {
  constructor(scope: Construct, options: PomeriumOptions) {
    super(scope, 'pomerium');
    addSizing(this, POMERIUM_SIZING);
    const { config, report, host, ingressClass, placement } = options;
    ensureNamespace(this, namespace);
    const secret = usePomeriumSecrets(this, namespace, config.secrets, report.at('secrets'));
    const env = SECRET_VARIABLES.map(
      (name): k8s.EnvVar => ({ name, valueFrom: { secretKeyRef: secret.keyRef(name) } }),
    );
    refuseCredentials(
      this,
      (config.defaultRoutesPolicy as JsonObject) ?? {},
      'write the route under routes',
      report.at('defaultRoutesPolicy'),
    );
    refuseCredentials(this, config.defaultPolicy ?? [], 'write the route under routes', report.at('defaultPolicy'));
    const own = splitRoutes(this, userRoutes(config) ?? []);
    if (own.secret.length > 0) env.push(this.secretRoutes(own.secret, report.at('routes')));

    const fallback = options.signsInAnyone ? NOBODY : ANYONE_SIGNED_IN;
    const settings = settingsOf(options);
    const routes = (cluster: BuiltCluster): string =>
      toYaml(
        settle({
          routes: [...builtInRoutes(ssoRoutes(cluster), config, fallback), ...own.plain],
        }) as JsonObject,
      );
    const unit = new Unit(this, 'pomerium').add(configMap(SETTINGS_CONFIG_MAP, settings));
    unit.addFinal(configMap(ROUTES_CONFIG_MAP, {}), (cluster) => ({ data: { [ROUTES_FILE]: routes(cluster) } }));
    unit.add(
      pomeriumService(),
      pomeriumDeployment({
        image: useImage(this, POMERIUM_IMAGE).reference,
        imagePullSecrets: usePullSecrets(this, namespace),
        placement,
        env,
        checksum: createHash('sha256').update(JSON.stringify(settings)).digest('hex'),
      }),
    );
    allowTraffic(this, () => [
      {
        name: 'pomerium',
        namespace,
        labels: POMERIUM_LABELS,
        // It asks everyone to sign in, so the Ingress of a user's route may be on any controller.
        listens: [openOn(HTTP_PORT, POMERIUM_SERVICE.service), scrapedOn(METRICS_PORT)],
        reaches: 'anywhere',
        config: [...own.plain, ...own.secret].map(({ to }) => to ?? null),
      },
    ]);
    new WebEndpoint(this, 'pomerium', {
      ...POMERIUM_SERVICE,
      host,
      override: { ingressClass },
      ownLogin: true,
      external: true,
    });
    addPomeriumMonitors(this, namespace);
  }

  /** Pomerium serves the routes of the variable POLICY as well as those of its file. */
  private secretRoutes(routes: readonly JsonObject[], report: Reporter): k8s.EnvVar {
    const secret = useSecret(this, {
      namespace,
      name: 'pomerium-routes',
      format: {
        description: "Pomerium's routes that hold a secret, as a YAML list in base64",
        parts: { routes: {} },
        keys: { POLICY: 'routes' },
      },
      source: Buffer.from(JSON.stringify(reveal(routes))).toString('base64'),
      report,
    });
    return { name: 'POLICY', valueFrom: { secretKeyRef: secret.keyRef('POLICY') } };
  }
}

function settingsOf({ host, issuerUrl, trustedCa }: PomeriumOptions): StringMap {
  return {
    ADDRESS: `:${HTTP_PORT}`,
    METRICS_ADDRESS: `:${METRICS_PORT}`,
    // The ingress controller ends TLS.
    INSECURE_SERVER: 'true',
    AUTOCERT: 'false',
    AUTHENTICATE_SERVICE_URL: `https://${host}`,
    IDP_PROVIDER: 'oidc',
    IDP_PROVIDER_URL: issuerUrl,
    IDP_CLIENT_ID: POMERIUM_CLIENT_ID,
    IDP_SCOPES: 'openid,profile,email,groups',
    JWT_CLAIMS_HEADERS: 'email',
    // The root file system is read-only.
    XDG_CACHE_HOME: '/tmp/cache',
    XDG_DATA_HOME: '/tmp/data',
    ...(trustedCa && { CERTIFICATE_AUTHORITY: Buffer.from(trustedCa).toString('base64') }),
  };
}

function configMap(name: string, data: StringMap): KubernetesObject {
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace }, data };
}
