import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  type AuthService,
  environmentOf,
  type JsonObject,
  type JsonValue,
  resolvePlacement,
  valueAt,
} from '../../addon';
import { DEX_NAMESPACE } from '../../components/dex/chart';
import { Dex, type OwnClient } from '../../components/dex/dex';
import type { DexConfig } from '../../components/dex/props';
import { publicConnectors } from '../../components/dex/public-connectors';
import { Gangplank, gangplankRedirectUri } from '../../components/gangplank/gangplank';
import type { OidcKubernetesAuth } from '../../components/gangplank/props';
import { useGangplankSecrets } from '../../components/gangplank/secrets';
import { POMERIUM_SERVICE } from '../../components/pomerium/objects';
import { POMERIUM_CLIENT_ID, Pomerium } from '../../components/pomerium/pomerium';
import { useClientSecret } from '../../components/pomerium/secrets';
import { checkAuth } from './checks';
import type { AuthConfig, AuthModuleProps } from './props';
import { checkSsoAccess } from './sso-access';

/** The login in front of every UI: one password, or single sign-on through Dex and Pomerium. Also that of kubectl. */
export class AuthModule extends Addon {
  static readonly rules: AddonRules<AuthConfig, 'auth'> = {
    key: 'auth',
    schema: 'AuthModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 30 },
    check: checkAuth,
    offers: (config) => ({ auth: authServiceOf(config) }),
  };

  constructor(
    scope: Construct,
    id: string,
    private readonly props: AuthModuleProps,
  ) {
    super(scope, id);
    this.assemble(AuthModule.rules, props, ({ common, services, report }) => {
      const { provider, dex, oidcKubernetesAuth: kubectl } = props;
      const sso = provider.type === 'sso';
      // Basic auth has no objects here: each UI's endpoint asks for the Secret in its own namespace.
      if (!dex || !(sso || kubectl?.enabled)) return;
      if (!services.ingress) {
        const field = sso ? report.at('provider', 'type') : report.at('oidcKubernetesAuth');
        field.warn(
          `is ${sso ? 'sso' : 'enabled'}, but no ingress controller serves the login pages`,
          'turn one on in the ingress module',
        );
      }
      const ownClients = [
        ...(sso ? [this.addPomerium(dex)] : []),
        ...(kubectl?.enabled ? [this.addGangplank(kubectl, dex)] : []),
      ];
      new Dex(this, {
        ...loginPage(props, 'dex'),
        config: dex,
        report: report.at('dex'),
        placement: resolvePlacement(dex.overrides, props.overrides, common),
        ownClients,
        trustedCa: props.oidcTrustedCA,
      });
    });
  }

  private addPomerium(dex: DexConfig): OwnClient {
    const { common, report } = environmentOf(this);
    const { pomerium = {}, overrides, oidcTrustedCA: trustedCa } = this.props;
    const page = loginPage(this.props, 'pomerium');
    const connectors = connectorsOf(dex);
    new Pomerium(this, {
      ...page,
      config: pomerium,
      report: report.at('pomerium'),
      placement: resolvePlacement(pomerium.overrides, overrides, common),
      issuerUrl: issuerUrlOf(this.props),
      signsInAnyone: publicConnectors(connectors).length > 0,
      trustedCa,
    });
    checkSsoAccess(this, pomerium, connectors, report);
    return {
      id: POMERIUM_CLIENT_ID,
      redirectUri: `https://${page.host}/oauth2/callback`,
      secret: useClientSecret(this, DEX_NAMESPACE, pomerium.secrets, report.at('pomerium', 'secrets')),
      variable: 'PROXY_CLIENT_SECRET',
    };
  }

  private addGangplank(config: OidcKubernetesAuth, dex: DexConfig): OwnClient {
    const { common, report: ofModule } = environmentOf(this);
    const report = ofModule.at('oidcKubernetesAuth');
    if (!common.apiServerAddress) {
      report.error("is enabled, and a kubeconfig needs the API server's address", 'set common.apiServerAddress');
    }
    for (const { id, narrowedBy } of publicConnectors(connectorsOf(dex))) {
      report.warn(
        `gives a kubeconfig to anyone who has an account with the provider of connector ${id}`,
        narrowedBy ? `set ${narrowedBy} in the connector's config` : 'use a connector to a directory of your own',
      );
    }
    const page = loginPage(this.props, 'gangplank');
    const secrets = useGangplankSecrets(this, config, report);
    new Gangplank(this, {
      ...page,
      config,
      secrets,
      placement: resolvePlacement(config.overrides, this.props.overrides, common),
      issuerUrl: issuerUrlOf(this.props),
      trustedCa: this.props.oidcTrustedCA,
    });
    return {
      id: config.clientID ?? '',
      redirectUri: gangplankRedirectUri(page.host),
      secret: secrets.clientSecret,
      variable: 'KUBECTL_CLIENT_SECRET',
    };
  }
}

function connectorsOf(dex: DexConfig): JsonValue {
  return valueAt(dex.values, 'config', 'connectors') ?? (dex.connectors as readonly JsonObject[]);
}

const HOST_PREFIXES = { dex: 'login', pomerium: 'pomerium', gangplank: 'gangplank' };

function loginPage(
  { baseDomain, overrides }: AuthConfig,
  key: keyof typeof HOST_PREFIXES,
): { host: string; ingressClass?: string } {
  const { host, ingressClass } = overrides?.ingresses?.[key] ?? {};
  return { host: host || `${HOST_PREFIXES[key]}.${baseDomain}`, ingressClass };
}

function issuerUrlOf(config: AuthConfig): string {
  return `https://${loginPage(config, 'dex').host}`;
}

function authServiceOf(config: AuthConfig): AuthService {
  const { type, basicAuth } = config.provider;
  const trustedCa = config.oidcTrustedCA || undefined;
  if (type === 'sso') return { type, host: loginPage(config, 'pomerium').host, ...POMERIUM_SERVICE, trustedCa };
  return type === 'basicAuth' ? { type, credentials: basicAuth } : { type };
}
