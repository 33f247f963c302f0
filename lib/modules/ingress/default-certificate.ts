import type { Construct } from 'constructs';
import { type Reporter, type SecretFormat, type SecretPart, useSecret } from '../../addon';
import { addCertificates } from '../../components/cert-manager/certificates';
import { issuerNameOf } from './entrances';
import type { IngressConfig, IngressTlsConfig, TlsCertificate } from './props';

export interface DefaultCertificateUse {
  readonly namespace: string;
  readonly name: string;
  readonly tls?: IngressTlsConfig;
  /** At the controller's block. */
  readonly report: Reporter;
}

/** The Secret with the certificate for hosts that name none; absent if the TLS provider gives no such certificate. */
export function useDefaultCertificate(
  scope: Construct,
  config: IngressConfig,
  { namespace, name, tls, report }: DefaultCertificateUse,
): string | undefined {
  if (tls?.provider === 'secret') {
    const field = report.at('tls', 'secret');
    return useSecret(scope, { namespace, name, format: DEFAULT_CERTIFICATE, source: tls.secret, report: field }).name;
  }
  const clusterIssuer = issuerNameOf(config);
  if (tls?.provider !== 'wildcard' || !clusterIssuer) return undefined;
  // Not the other provider's name, or cert-manager would write over a Secret that the user has made.
  const certificate = { name: WILDCARD, namespace, host: `*.${config.baseDomain}`, clusterIssuer };
  addCertificates(scope, `${namespace}-certificate`, [certificate]);
  return WILDCARD;
}

const WILDCARD = 'base-domain-wildcard';

function pem(label: RegExp, what: string): SecretPart {
  return { problem: (text) => (label.test(text) ? undefined : `is not ${what} as PEM text (it must not be base64)`) };
}

const DEFAULT_CERTIFICATE: SecretFormat<'cert' | 'key'> = {
  description: 'The certificate for every host of an ingress controller',
  type: 'kubernetes.io/tls',
  parts: {
    cert: pem(/^-----BEGIN CERTIFICATE-----/m, 'a certificate'),
    key: pem(/^-----BEGIN [A-Z ]*PRIVATE KEY-----/m, 'a private key'),
  },
  keys: { 'tls.crt': { compose: ({ cert }) => endLine(cert) }, 'tls.key': { compose: ({ key }) => endLine(key) } },
  moreKeys: { compose: ({ ca }: TlsCertificate) => Object.fromEntries(ca ? [['ca.crt', endLine(ca)]] : []) },
};

/** A file reference drops the last line break, and a controller joins certificate and key into one PEM file. */
function endLine(text: string): string {
  return text.endsWith('\n') ? text : `${text}\n`;
}
