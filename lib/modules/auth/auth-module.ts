import type { Construct } from 'constructs';
import { Addon, type AddonRules, type AuthService, type JsonObject, resolvePlacement, valueAt } from '../../addon';
import { DEX_NAMESPACE } from '../../components/dex/chart';
import { Dex } from '../../components/dex/dex';
import { publicConnectors } from '../../components/dex/public-connectors';
import { POMERIUM_SERVICE } from '../../components/pomerium/objects';
import { POMERIUM_CLIENT_ID, Pomerium } from '../../components/pomerium/pomerium';
import { useClientSecret } from '../../components/pomerium/secrets';
import { checkAuth } from './checks';
import type { AuthConfig, AuthModuleProps } from './props';
import { checkSsoAccess } from './sso-access';

/** The login in front of every UI: one password, or single sign-on through Dex and Pomerium. */
export class AuthModule extends Addon {
  static readonly rules: AddonRules<AuthConfig, 'auth'> = {
    key: 'auth',
    schema: 'AuthModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 30 },
    check: checkAuth,
    offers: (config) => ({ auth: authServiceOf(config) }),
  };

  constructor(scope: Construct, id: string, props: AuthModuleProps) {
    super(scope, id);
    this.assemble(AuthModule.rules, props, ({ common, services, report }) => {
      const { provider, dex, pomerium = {}, overrides, oidcTrustedCA: trustedCa } = props;
      // Basic auth has no objects here: each UI's endpoint asks for the Secret in its own namespace.
      if (provider.type !== 'sso' || !dex) return;
      const hosts = loginHosts(props);
      if (!services.ingress) {
        report
          .at('provider', 'type')
          .warn('is sso, but no ingress controller serves the login pages', 'turn one on in the ingress module');
      }
      new Dex(this, {
        config: dex,
        report: report.at('dex'),
        host: hosts.dex,
        ingressClass: overrides?.ingresses?.dex?.ingressClass,
        placement: resolvePlacement(dex.overrides, overrides, common),
        proxy: {
          id: POMERIUM_CLIENT_ID,
          redirectUri: `https://${hosts.pomerium}/oauth2/callback`,
          secret: useClientSecret(this, DEX_NAMESPACE, pomerium.secrets, report.at('pomerium', 'secrets')),
        },
        trustedCa,
      });
      const connectors = valueAt(dex.values, 'config', 'connectors') ?? (dex.connectors as readonly JsonObject[]);
      new Pomerium(this, {
        config: pomerium,
        report: report.at('pomerium'),
        host: hosts.pomerium,
        ingressClass: overrides?.ingresses?.pomerium?.ingressClass,
        placement: resolvePlacement(pomerium.overrides, overrides, common),
        issuerUrl: `https://${hosts.dex}`,
        signsInAnyone: publicConnectors(connectors).length > 0,
        trustedCa,
      });
      checkSsoAccess(this, pomerium, connectors, report);
    });
  }
}

function loginHosts({ baseDomain, overrides }: AuthConfig): { dex: string; pomerium: string } {
  return {
    dex: overrides?.ingresses?.dex?.host || `login.${baseDomain}`,
    pomerium: overrides?.ingresses?.pomerium?.host || `pomerium.${baseDomain}`,
  };
}

function authServiceOf(config: AuthConfig): AuthService {
  const { type, basicAuth } = config.provider;
  const trustedCa = config.oidcTrustedCA || undefined;
  if (type === 'sso') return { type, host: loginHosts(config).pomerium, ...POMERIUM_SERVICE, trustedCa };
  return type === 'basicAuth' ? { type, credentials: basicAuth } : { type };
}
