import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { TLS_IDENTITY_NAME } from '../kernel/inventory';

const DAY_MS = 86_400_000;
/** Nothing renews it. */
const LIFETIME_DAYS = 20 * 365;
const DNS_NAME = 2;

/** A self-signed certificate and its key as one PEM file, which serves as a server's, a client's and their authority. */
export function newTlsIdentity(): string {
  const { pki, md } = require('node-forge') as typeof import('node-forge');
  const { publicKey, privateKey } = generateKeyPairSync('rsa', {
    modulusLength: 3072,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
  });
  const certificate = pki.createCertificate();
  const subject = [{ name: 'commonName', value: TLS_IDENTITY_NAME }];
  certificate.publicKey = pki.publicKeyFromPem(publicKey);
  // The first byte keeps the number positive.
  certificate.serialNumber = `01${randomBytes(15).toString('hex')}`;
  certificate.validity.notBefore = new Date(Date.now() - DAY_MS);
  certificate.validity.notAfter = new Date(Date.now() + LIFETIME_DAYS * DAY_MS);
  certificate.setSubject(subject);
  certificate.setIssuer(subject);
  certificate.setExtensions([
    { name: 'basicConstraints', cA: true, critical: true },
    { name: 'keyUsage', digitalSignature: true, keyEncipherment: true, keyCertSign: true, critical: true },
    { name: 'extKeyUsage', serverAuth: true, clientAuth: true },
    { name: 'subjectAltName', altNames: [{ type: DNS_NAME, value: TLS_IDENTITY_NAME }] },
  ]);
  certificate.sign(pki.privateKeyFromPem(privateKey), md.sha256.create());
  return pki.certificateToPem(certificate).replaceAll('\r\n', '\n') + privateKey;
}
