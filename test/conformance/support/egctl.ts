import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pki } from 'node-forge';
import { stringify } from 'yaml';
import { folderWith } from '../../support/folders';
import type { Rendered } from './render';

const READ = /^(Gateway|GatewayClass|HTTPRoute|EnvoyProxy|ClientTrafficPolicy|Namespace|Service)$/;

let keys: pki.rsa.KeyPair | undefined;

/** Stands in for cert-manager, and for the user who makes a default certificate. */
function tlsSecret(name: string, namespace: string, host: string): object {
  keys ??= pki.rsa.generateKeyPair(2048);
  const certificate = pki.createCertificate();
  certificate.publicKey = keys.publicKey;
  certificate.validity.notAfter = new Date(Date.now() + 3_600_000);
  certificate.setExtensions([{ name: 'subjectAltName', altNames: [{ type: 2, value: host }] }]);
  certificate.sign(keys.privateKey);
  const data = {
    'tls.crt': btoa(pki.certificateToPem(certificate)),
    'tls.key': btoa(pki.privateKeyToPem(keys.privateKey)),
  };
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, type: 'kubernetes.io/tls', data };
}

/** What Envoy Gateway's own translator makes of one Gateway, which is all that it takes at once. */
export function translate(rendered: Rendered, gateway: string, requiredSecrets: readonly any[]): any {
  const isOthers = ({ kind, metadata, spec }: any) =>
    kind === 'HTTPRoute'
      ? spec.parentRefs[0].name !== gateway
      : !/Namespace|Service/.test(kind) && metadata.name !== gateway;
  const objects = rendered.objects
    .filter((object) => READ.test(object.kind) && !isOthers(object))
    // The API server would give each Service an address.
    .map((object) =>
      object.kind === 'Service' ? { ...object, spec: { clusterIP: '10.96.0.9', ...object.spec } } : object,
    );
  const secrets = [
    ...rendered
      .all('Certificate')
      .map(({ metadata, spec }) => tlsSecret(spec.secretName, metadata.namespace, spec.dnsNames[0])),
    ...requiredSecrets
      .filter(({ type }) => type === 'kubernetes.io/tls')
      .map(({ name, namespace }) => tlsSecret(name, namespace, '*.example.com')),
  ];
  const folder = folderWith({ 'in.yaml': [...objects, ...secrets].map((one) => stringify(one)).join('---\n') });
  const flags = ['--to', 'gateway-api,xds', '--output', 'json', '--file', join(folder, 'in.yaml')];
  // It needs no cluster, and so is given none.
  const env = { PATH: process.env.PATH, HOME: folder, KUBECONFIG: join(folder, 'none') };
  return JSON.parse(execFileSync('egctl', ['x', 'translate', ...flags], { env, encoding: 'utf8', maxBuffer: 2 ** 26 }));
}
