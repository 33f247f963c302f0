import { checkIngressKeys, FORMATS, type Reporter } from '../../addon';
import { checkDex } from '../../components/dex/checks';
import { POMERIUM_CLIENT_ID } from '../../components/pomerium/pomerium';
import { checkPomerium } from '../../components/pomerium/user-routes';
import type { AuthConfig } from './props';

export function checkAuth(config: AuthConfig, report: Reporter): void {
  const { provider, baseDomain, dex, pomerium, oidcTrustedCA, overrides } = config;
  checkIngressKeys(overrides?.ingresses, ['dex', 'pomerium', 'gangplank'], report.at('overrides', 'ingresses'));
  const sso = provider.type === 'sso';
  const kubectl = config.oidcKubernetesAuth?.enabled ? config.oidcKubernetesAuth : undefined;
  if (!sso && !kubectl) return;
  const required = `is required when ${sso ? 'provider.type is sso' : 'oidcKubernetesAuth is enabled'}`;
  const ownClients = sso ? [POMERIUM_CLIENT_ID] : [];
  if (kubectl) checkKubectlClient(kubectl.clientID, ownClients, report.at('oidcKubernetesAuth', 'clientID'));
  if (kubectl?.clientID) ownClients.push(kubectl.clientID);
  if (!baseDomain) report.at('baseDomain').error(required, 'add the domain under which the login pages are served');
  else if (!FORMATS.hostname.test(baseDomain)) {
    report.at('baseDomain').error(`must be ${FORMATS.hostname.expected}, not "${baseDomain}"`);
  }
  if (dex) checkDex(dex, ownClients, report.at('dex'));
  else report.at('dex').error(required, 'add it, with a connector');
  if (sso && pomerium) checkPomerium(pomerium, report.at('pomerium'));
  if (oidcTrustedCA) checkAuthority(oidcTrustedCA, report.at('oidcTrustedCA'));
}

function checkKubectlClient(id: string | undefined, taken: readonly string[], report: Reporter): void {
  if (!id) report.error('is required when the login is enabled', "give the API server's OIDC client id");
  else if (taken.includes(id)) report.error(`"${id}" is the client of single sign-on`, 'choose another id');
}

function checkAuthority(text: string, report: Reporter): void {
  if (text.includes('PRIVATE KEY-----')) {
    report.error('holds a private key, which would be written into the tree', 'give the certificate alone');
  } else if (!text.includes('-----BEGIN CERTIFICATE-----')) {
    report.error('must be a certificate as PEM text, not base64 or the name of a file');
  }
}
