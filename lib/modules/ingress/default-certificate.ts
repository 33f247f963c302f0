import type { SecretFormat, SecretPart } from '../../addon';
import type { TlsCertificate } from './props';

function pem(label: RegExp, what: string): SecretPart {
  return { problem: (text) => (label.test(text) ? undefined : `is not ${what} as PEM text (it must not be base64)`) };
}

export const DEFAULT_CERTIFICATE: SecretFormat<'cert' | 'key'> = {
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
