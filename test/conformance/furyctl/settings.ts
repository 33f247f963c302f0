import { deepMerge } from '../../../lib/base/json';
import { ISSUER, pem } from '../../support/edge';
import { furyctl } from '../../support/furyctl';

const label = (value: string) =>
  `apiVersion: v1\nkind: Namespace\nmetadata: {name: cert-manager, labels: {k: ${value}}}\n`;

/** The files beside every furyctl.yaml of these tests. */
export const FILES = Object.fromEntries(
  ['a', 'b'].flatMap((name) => [
    [`${name}.env`, `${name}=1`],
    [`${name}.values`, `${name}: 1`],
    [`${name}.patch`, label(name)],
    [`${name}/kustomization.yaml`, 'resources: [o.yaml]'],
    [`${name}/o.yaml`, `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}`],
  ]),
);

const certificate = { cert: pem('CERTIFICATE', 'c'), key: pem('PRIVATE KEY', 'k'), ca: pem('CERTIFICATE', 'a') };
const controller = { type: 'single', tls: { provider: 'certManager', secret: certificate } };
const minio = { rootUser: { username: 'root', password: 'long-enough' } };
const externalEndpoint = {
  endpoint: 's3.example.com',
  bucketName: 'bucket',
  accessKeyId: 'id',
  secretAccessKey: 'key',
};
const gcs = { bucketName: 'bucket', clientEmail: 'a@example.com', serviceAccountString: '{"type":"service_account"}' };
const outputs = 'audit events infra ingressNginx ingressHaproxy kubernetes systemdCommon systemdEtcd errors'.split(' ');
const key = Buffer.alloc(32).toString('base64');
const basicAuth = { username: 'ops', password: 'long-enough' };

const EVERYTHING = {
  networking: {
    type: 'calico',
    tigeraOperator: { podCidr: '10.0.0.0/16' },
    cilium: { podCidr: '10.0.0.0/16', maskSize: '24' },
  },
  ingress: {
    nginx: controller,
    haproxy: controller,
    byoic: { enabled: false, ingressClass: 'own' },
    certManager: { clusterIssuer: ISSUER },
  },
  auth: { provider: { type: 'basicAuth', basicAuth } },
  monitoring: {
    type: 'mimir',
    mimir: { externalEndpoint },
    minio,
    grafana: { basicAuthIngress: true },
    alertmanager: { slackWebhookUrl: 'https://example.com/hook' },
    prometheusAgent: { remoteWrite: [{ url: 'https://example.com/push' }] },
  },
  logging: {
    type: 'loki',
    loki: { externalEndpoint, tsdbStartDate: '2024-11-20' },
    opensearch: { type: 'single' },
    customOutputs: Object.fromEntries(outputs.map((name) => [name, 'nullout: {}'])),
    minio,
  },
  tracing: { type: 'tempo', tempo: { externalEndpoint }, minio },
  policy: {
    type: 'gatekeeper',
    gatekeeper: { installDefaultPolicies: true, enforcementAction: 'deny' },
    kyverno: { installDefaultPolicies: true, validationFailureAction: 'Audit' },
  },
  dr: { type: 'on-premises', velero: { externalEndpoint, gcs } },
};

const SSO = {
  provider: { type: 'sso' },
  baseDomain: 'example.com',
  dex: {
    connectors: [{ type: 'ldap', id: 'l', name: 'LDAP', config: { host: 'l.example.com', bindPW: 'pw' } }],
    additionalStaticClients: [{ id: 'c', name: 'c', secret: 'pw' }],
  },
  pomerium: { secrets: { COOKIE_SECRET: key, IDP_CLIENT_SECRET: key, SHARED_SECRET: key, SIGNING_KEY: key } },
};
const outside = { backend: 'externalEndpoint' };
const ownCertificate = { tls: { provider: 'secret' } };
const off = { type: 'none' };

/** Files in which, between them, every block is selected. Each has every block that its type allows. */
export const SETTINGS: any[] = [
  {},
  { auth: SSO },
  { auth: SSO, networking: { type: 'cilium' }, logging: { type: 'opensearch' } },
  {
    ingress: { nginx: ownCertificate, haproxy: ownCertificate },
    monitoring: { mimir: outside },
    logging: { loki: outside },
    tracing: { tempo: outside },
    policy: { type: 'kyverno' },
    dr: { velero: outside },
  },
  { monitoring: { type: 'prometheusAgent' }, logging: { type: 'customOutputs' }, dr: { velero: { backend: 'gcs' } } },
  { auth: { provider: off }, ingress: { nginx: off, haproxy: off, byoic: { enabled: true } } },
].map((modules) => furyctl({ modules: deepMerge(EVERYTHING, modules) }));

/** The settings, less the modules that a leaf has nothing to do with, which only cost time. */
export function settingsFor(leaf: readonly string[]): any[] {
  const module = leaf[2] === 'modules' ? leaf[3] : undefined;
  if (module === 'auth') return [SETTINGS[1], SETTINGS[2], SETTINGS[0]];
  return SETTINGS.map((file) =>
    ['networking', 'monitoring', 'logging', 'tracing', 'policy', 'dr']
      .filter((other) => other !== module && (other !== 'monitoring' || leaf[0] !== 'metadata'))
      .reduce((rest, other) => withLeaf(rest, ['spec', 'distribution', 'modules', other], { type: 'none' }), file),
  );
}

/** A sound item of each list of maps, by the list's name. */
const ITEMS: Record<string, any> = {
  tolerations: { key: 'k', effect: 'NoSchedule', value: '' },
  configMapGenerator: { name: 'a', namespace: 'cert-manager', literals: ['k=v'] },
  secretGenerator: { name: 'a', namespace: 'cert-manager', literals: ['k=v'] },
  patches: { target: { name: 'cert-manager' }, patch: 'kind: Other\nmetadata: {name: other, labels: {k: v}}' },
  repositories: { name: 'a', url: 'https://a.example.com' },
  releases: { name: 'a', namespace: 'a', chart: 'oci://r.example.com/a' },
  set: { name: 'a', value: 'a' },
  kustomize: { name: 'a', folder: './a' },
};

/** A key of `overrides.ingresses` that each module has. */
const INGRESS_KEYS: Record<string, string> = {
  auth: 'dex',
  networking: 'hubble',
  policy: 'gpm',
  monitoring: 'grafana',
};

/** A copy of a file with one leaf set, and with what the leaf's parents need beside it. */
export function withLeaf(file: any, path: readonly string[], value: unknown): any {
  const put = (parent: any, [step, ...rest]: readonly string[], above: string): any => {
    if (step === undefined) return value;
    if (step === '[]') {
      if (rest[0] === 'path') return [put({}, rest, step)];
      // A generator can merge only into what an earlier one has made.
      const earlier = rest[0] === 'behavior' ? [{ ...ITEMS[above], literals: ['first=1'] }] : [];
      return [...earlier, put(ITEMS[above], rest, step)];
    }
    const name = step === '*' ? (INGRESS_KEYS[path[3]!] ?? 'minio') : step;
    const needed = {
      ...(above === 'ingresses' && path[3] === 'auth' ? { host: '', ingressClass: '' } : {}),
      ...parent?.[name],
    };
    const child = put(rest.length > 0 ? needed : undefined, rest, name);
    if (step === 'solvers') return { ...parent, type: undefined, solvers: child };
    if (step === 'repositories') return { repositories: child, releases: [{ ...ITEMS.releases, chart: 'a/a' }] };
    return { ...parent, [name]: child };
  };
  return put(file, path, '');
}

const TEXTS: [RegExp, (name: string, number: number) => unknown][] = [
  [/apiVersion$/, (_, n) => `kfd.sighup.io/v1alpha${n}`],
  [/distributionVersion$/, (_, n) => `v1.3${n + 2}.0`],
  [/\.(baseDomain|host|endpoint|registry)$/, (a) => `${a}.example.com`],
  [/[eE]mail$/, (a) => `${a}@example.com`],
  [/(Url|url)$/, (a) => `https://${a}.example.com`],
  [/(retentionTime|ttl|signingKeys|idTokens)$/, (_, n) => `${n * 48}h`],
  [/retentionSize$/, (_, n) => `${n}GB`],
  [/(storageSize|pvc\.size)$/, (_, n) => `${n}Gi`],
  [/requests\.(cpu|memory)$/, (_, n) => `${n}m`],
  [/limits\.(cpu|memory)$/, (_, n) => `${n}0G`],
  [/Date$/, (_, n) => `2024-11-0${n}`],
  [/Cidr$/, (_, n) => `10.${n}.0.0/16`],
  [/maskSize$/, (_, n) => `2${n}`],
  [/blockSize$/, (_, n) => 24 + n],
  [/(prepareQueueLength|replicas)$/, (_, n) => n],
  [/\.region$/, (_, n) => `eu-west-${n}`],
  [/dns\.\w+\.name$/, (a) => `${a}.example.com`],
  [/\.scopes$/, (a) => [a]],
  [/\.accessModes$/, (_, n) => [['ReadWriteOnce', 'ReadWriteMany'][n - 1]]],
  [/\.schedule$/, (_, n) => `${n} * * * *`],
  [/\.(cert|ca|oidcTrustedCA)$/, (a) => pem('CERTIFICATE', a)],
  [/secret\.key$/, (a) => pem('PRIVATE KEY', a)],
  [/serviceAccountString$/, (a) => JSON.stringify({ type: 'service_account', project_id: a })],
  [/\.(password|username|bucketName)$/, (a) => a.repeat(8)],
  [/\.(nodeSelector|labels|annotations|commonAnnotations|flags)$/, (a) => ({ [a]: a })],
  [/infrastructureIngressController$/, (_, n) => ['nginx', 'haproxy'][n - 1]],
  [/customOutputs\.\w+$/, (a) => `file: {path: /${a}}`],
  [/\.additionalExcludedNamespaces$/, (a) => [a]],
  [/\.remoteWrite$/, (a) => [{ url: `https://${a}.example.com` }]],
  [/\.solvers$/, (a) => [{ http01: { ingress: { ingressClassName: a } } }]],
  [/\.connectors$/, (a) => [{ type: 'mockCallback', id: a, name: a }]],
  [/\.additionalStaticClients$/, (a) => [{ id: a, name: a, public: true }]],
  [/defaultRoutesPolicy\.\w+$/, (a) => [{ allow: { and: [{ user: { is: a } }] } }]],
  [/\.routes$/, (a) => [{ from: `https://${a}.example.com`, to: 'http://a' }]],
  [/pomerium\.policy$/, (a) => `- {from: "https://${a}.example.com", to: "http://a"}`],
  [/\.(files|envs)$/, (a) => [`./${a}.env`]],
  [/\.literals$/, (a) => [`${a}=1`]],
  [/\.values$/, (a) => [`./${a}.values`]],
  [/\.path$/, (a) => `./${a}.patch`],
  [/\.patch$/, label],
  [/\.patchesStrategicMerge$/, (a) => [label(a)]],
  [/\.images$/, (a) => [{ name: 'registry.sighup.io/fury/jetstack/cert-manager-webhook', newTag: a }]],
  [/\.customResources$/, (a) => [`./${a}`]],
  [/\.folder$/, (a) => `./${a}`],
  [/\.chart$/, (a) => `oci://r.example.com/${a}`],
  [/releases\[\]\.version$/, (_, n) => `${n}.0.0`],
  [/target\.group$/, (_, n) => ['apps', 'batch'][n - 1]],
  [/target\.version$/, (_, n) => `v${n}`],
  [/target\.kind$/, (_, n) => ['Deployment', 'Service'][n - 1]],
  [/target\.(name|namespace)$/, (_, n) => ['cert-manager', 'other'][n - 1]],
];

/** Sound values for a leaf, no two alike. */
export function samplesFor(name: string, schema: any): unknown[] {
  if (schema.enum) return schema.enum;
  if (schema.type === 'boolean') return [true, false];
  const make = TEXTS.find(([pattern]) => pattern.test(name))?.[1] ?? ((text: string) => text);
  return [make('a', 1), make('b', 2)];
}
