import { checkIngressKeys, FORMATS, type Reporter } from '../../addon';
import { checkDex } from '../../components/dex/checks';
import { POMERIUM_CLIENT_ID } from '../../components/pomerium/pomerium';
import { checkPomerium } from '../../components/pomerium/user-routes';
import type { AuthConfig } from './props';

export function checkAuth(config: AuthConfig, report: Reporter): void {
  const { provider, baseDomain, dex, pomerium, oidcTrustedCA, overrides } = config;
  checkIngressKeys(overrides?.ingresses, ['dex', 'pomerium'], report.at('overrides', 'ingresses'));
  if (provider.type !== 'sso') return;
  const required = 'is required when provider.type is sso';
  if (!baseDomain) report.at('baseDomain').error(required, 'add the domain under which the login pages are served');
  else if (!FORMATS.hostname.test(baseDomain)) {
    report.at('baseDomain').error(`must be ${FORMATS.hostname.expected}, not "${baseDomain}"`);
  }
  if (dex) checkDex(dex, POMERIUM_CLIENT_ID, report.at('dex'));
  else report.at('dex').error(required, 'add it, with a connector');
  if (pomerium) checkPomerium(pomerium, report.at('pomerium'));
  if (oidcTrustedCA) checkAuthority(oidcTrustedCA, report.at('oidcTrustedCA'));
}

function checkAuthority(text: string, report: Reporter): void {
  if (text.includes('PRIVATE KEY-----')) {
    report.error('holds a private key, which would be written into the tree', 'give the certificate alone');
  } else if (!text.includes('-----BEGIN CERTIFICATE-----')) {
    report.error('must be a certificate as PEM text, not base64 or the name of a file');
  }
}
