import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import { ingress, pem } from '../support/edge';
import { METALLB } from '../support/platform';
import { backup, GCP, METRIC } from '../support/plugins';
import { secret } from './project';

/**
 * Gives what to write for a secret: a canary, or something wrong that holds one. It must reach the secrets folder, unless
 * its label is `hashed password` or starts with `dropped`.
 */
export type Plant = (label: string) => any;

const CANARY = /canary[0-9a-f]{12}/g;

export function canary(label: string): string {
  return `canary${createHash('sha256').update(label).digest('hex').slice(0, 12)}`;
}

/** The canaries in a text, as they are or under up to three layers of base64. */
export function canariesIn(text: string, layers = 3): string[] {
  const encoded = layers > 0 ? (text.match(/[A-Za-z0-9+/]{24,}/g) ?? []) : [];
  const decoded = encoded.flatMap((run) =>
    [0, 1, 2, 3].map((skip) => Buffer.from(run.slice(skip), 'base64').toString()),
  );
  return [...new Set([...(text.match(CANARY) ?? []), ...decoded.flatMap((inner) => canariesIn(inner, layers - 1))])];
}

const login = (plant: Plant, label: string) => ({
  username: plant(`${label} user`),
  password: plant(`${label} password`),
});
const minio = (plant: Plant, label: string) => ({ rootUser: login(plant, label) });
const s3 = (keys: object) => ({
  backend: 'externalEndpoint',
  externalEndpoint: { endpoint: 's3.example.com', bucketName: 'data', ...keys },
});
const s3Keys = (plant: Plant, label: string) => ({
  accessKeyId: plant(`${label} id`),
  secretAccessKey: plant(`${label} key`),
});
const pair = (plant: Plant, label: string) => ({ accessKey: plant(`${label} id`), secretKey: plant(`${label} key`) });
const remoteWrite = (plant: Plant, label: string) => [
  { url: 'https://metrics.example.com/push', bearerToken: plant(label) },
];
const tls = (plant: Plant, label: string) => ({
  type: 'single',
  tls: { provider: 'secret', secret: { cert: pem('CERTIFICATE', 'public'), key: plant(label) } },
});
const connector = (type: string, config: object) => ({ type, id: type, name: type, config });
const route = (host: string, more: object) => ({
  from: `https://${host}.example.com`,
  to: 'http://app.shop.svc',
  ...more,
});
const SUBMARINER = {
  brokerCluster: 'prod',
  clusterCidrs: { prod: '10.1.0.0/16', edge: '10.2.0.0/16' },
  serviceCidrs: { prod: '10.101.0.0/16', edge: '10.102.0.0/16' },
};
const loki = { tsdbStartDate: '2024-11-20' };

/** What a furyctl.yaml can say too. Fields that rule each other out are in different entries. */
export const DISTRIBUTIONS: Record<string, (plant: Plant) => any> = {
  "kubectl's login and etcd backups": (plant) => ({
    common: { apiServerAddress: 'api.example.com' },
    modules: {
      auth: {
        provider: { type: 'none' },
        baseDomain: 'example.com',
        dex: { connectors: [connector('mockCallback', {})] },
        oidcKubernetesAuth: {
          enabled: true,
          clientID: 'kubectl',
          clientSecret: plant('kubectl client'),
          sessionSecurityKey: plant('kubectl session'),
        },
      },
      dr: {
        type: 'on-premises',
        velero: {},
        etcdBackup: { type: 's3', s3: s3(s3Keys(plant, 'etcd')).externalEndpoint },
      },
    },
  }),
  'MinIO and basic auth': (plant) => ({
    modules: {
      ingress: ingress({
        haproxy: tls(plant, 'haproxy'),
        nginx: tls(plant, 'nginx'),
        gateway: tls(plant, 'gateway'),
      } as any),
      auth: { provider: { type: 'basicAuth', basicAuth: login(plant, 'hashed') } },
      monitoring: {
        type: 'mimir',
        minio: minio(plant, 'mimir'),
        prometheus: { remoteWrite: remoteWrite(plant, 'prometheus') },
        alertmanager: { slackWebhookUrl: plant('slack'), deadManSwitchWebhookUrl: plant('heartbeat') },
        grafana: { adminUser: login(plant, 'grafana') },
      },
      logging: { type: 'loki', loki, minio: minio(plant, 'loki') },
      tracing: { type: 'tempo', minio: minio(plant, 'tempo') },
      dr: { type: 'on-premises', velero: { minio: minio(plant, 'velero') } },
    },
  }),
  'S3 and SSO': (plant) => ({
    modules: {
      ingress: ingress(),
      auth: {
        provider: { type: 'sso' },
        baseDomain: 'example.com',
        dex: {
          connectors: [
            connector('github', { clientID: 'id', clientSecret: plant('github') }),
            connector('ldap', { host: 'ldap.example.com', bindPW: plant('ldap') }),
            connector('keystone', { keystonePassword: plant('keystone') }),
            connector('atlassian-crowd', { password: plant('crowd') }),
          ],
          additionalStaticClients: [
            { id: 'cli', name: 'cli', redirectURIs: ['http://localhost:8000'], secret: plant('client') },
          ],
        },
        pomerium: {
          secrets: Object.fromEntries(
            ['COOKIE_SECRET', 'IDP_CLIENT_SECRET', 'SHARED_SECRET', 'SIGNING_KEY'].map((name) => [name, plant(name)]),
          ),
          routes: [
            route('a', { idp_client_secret: plant('route a') }),
            route('b', { kubernetes_service_account_token: plant('route b') }),
            route('c', { tls_client_key: plant('route c') }),
            route('d', { set_request_headers: { Authorization: plant('route d') } }),
          ],
        },
      },
      monitoring: { type: 'mimir', mimir: s3(s3Keys(plant, 'mimir')) },
      logging: { type: 'loki', loki: { ...loki, ...s3(s3Keys(plant, 'loki')) } },
      tracing: { type: 'tempo', tempo: s3(s3Keys(plant, 'tempo')) },
      dr: { type: 'on-premises', velero: s3(s3Keys(plant, 'velero')) },
    },
  }),
  'an agent, GCS and patches': (plant) => ({
    modules: {
      monitoring: { type: 'prometheusAgent', prometheusAgent: { remoteWrite: remoteWrite(plant, 'agent') } },
      dr: {
        type: 'on-premises',
        velero: { backend: 'gcs', gcs: { bucketName: 'backups', serviceAccountString: plant('gcs') } },
      },
    },
    customPatches: {
      secretGenerator: [
        {
          name: 'own',
          namespace: 'monitoring',
          literals: [plant('generator')].map((one) => (typeof one === 'string' ? `key=${one}` : one)),
        },
      ],
    },
  }),
};

/** What a Kurator Fleet can say too. */
export const PLUGINS: Record<string, (plant: Plant) => any> = {
  'typed fields': (plant) => ({
    metric: {
      thanos: {
        objectStoreConfig: {
          secretName: 'store',
          s3: { bucket: 'b', endpoint: 's3.example.com', credentials: pair(plant, 'thanos') },
        },
      },
    },
    grafana: { adminPassword: plant('grafana') },
    backup: { storage: { ...backup().storage, credentials: pair(plant, 'backup') } },
    submariner: { ...SUBMARINER, psk: plant('psk') },
  }),
  'whole files and chart values': (plant) => ({
    metric: { thanos: { objectStoreConfig: { ...METRIC.thanos.objectStoreConfig, content: plant('thanos') } } },
    grafana: { extraArgs: { admin: { password: plant('grafana') } } },
    backup: { storage: { ...backup(GCP).storage, credentials: plant('backup') } },
    submariner: {
      ...SUBMARINER,
      extraArgs: {
        ipsec: { psk: plant('psk') },
        broker: { token: plant('token'), ca: 'Y2E=', server: 'broker.example.com:6443' },
      },
    },
  }),
};

/** What only TypeScript can say. */
export const TYPESCRIPT_ONLY: Record<string, (plant: Plant) => any> = {
  services: (plant) => ({
    services: {
      ingress: { baseDomain: 'example.com', ingressClass: 'nginx', controllers: { nginx: 'nginx' } },
      auth: { type: 'basicAuth', credentials: login(plant, 'hashed') },
    },
    modules: { monitoring: { type: 'prometheus' } },
  }),
  'routes of alerts': (plant) => ({
    modules: {
      monitoring: {
        type: 'prometheus',
        alertmanager: {
          routes: {
            team: {
              slack: { webhookUrl: plant('slack') },
              pagerDuty: { routingKey: plant('pager') },
              opsgenie: { apiKey: plant('opsgenie') },
              email: {
                to: 'a@example.com',
                from: 'b@example.com',
                smarthost: 'mail.example.com:587',
                username: 'b',
                password: plant('mail'),
              },
              webhook: { url: plant('hook') },
            },
          },
        },
      },
    },
  }),
  "Rancher Fleet's agent": (plant) => ({
    plugins: {
      rancherFleet: {
        type: 'agent',
        agent: { apiServerURL: 'https://fleet.example.com', tokenName: 'join', token: plant('token') },
      },
    },
  }),
};

const own = (name: string, value: unknown) => secret(`shop/${name}`, { key: value });
const CHART = {
  'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'templates/map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n',
};

/** A folder for kustomize, with a Secret of each kind that it can make. */
export const kustomized = (plant: Plant): Record<string, string> => ({
  'kustomization.yaml': stringify({
    resources: ['secret.yaml'],
    secretGenerator: [
      {
        name: 'made',
        namespace: 'shop',
        literals: [`literal=${JSON.stringify(plant('literal'))}`],
        files: ['token'],
        envs: ['own.env'],
      },
    ],
    patches: [{ patch: stringify(secret('shop/db', { more: plant('patch') })) }],
  }),
  'secret.yaml': stringify(own('db', plant('resource'))),
  token: JSON.stringify(plant('file')),
  'own.env': `KEY=${JSON.stringify(plant('env file'))}\n`,
});

/** A fleet.yaml has no secret field, so these are the Secrets that a bundle's files can hold. */
export const BUNDLES: Record<string, (plant: Plant) => Record<string, string>> = {
  'manifests and an overlay': (plant) => ({
    'fleet.yaml': stringify({ yaml: { overlays: ['live'] } }),
    'text.yaml': stringify(own('text', plant('text'))),
    'encoded.json': JSON.stringify({ ...secret('shop/encoded', {}), data: { key: btoa(`${plant('encoded')}`) } }),
    'list.yaml': stringify({ apiVersion: 'v1', kind: 'List', items: [own('item', plant('item'))] }),
    'templates/plain.yaml': stringify(own('plain', plant('under templates'))),
    'overlays/live/added.yaml': stringify(own('added', plant('overlay'))),
    'overlays/live/text_patch.yaml': stringify({ stringData: { more: plant('patch') } }),
    'overlays/other/added.yaml': stringify(own('added', plant('dropped overlay'))),
  }),
  'a kustomization': (plant) => ({ 'fleet.yaml': '', ...kustomized(plant) }),
  'a chart under a kustomization': (plant) => ({ 'fleet.yaml': '', ...CHART, ...kustomized(plant) }),
  'a chart beside loose Secrets': (plant) => ({
    'fleet.yaml': '',
    ...CHART,
    'loose.yaml': stringify(own('loose', plant('dropped manifest'))),
    'loose.json': JSON.stringify(own('json', plant('dropped JSON'))),
    'list.yaml': stringify({ apiVersion: 'v1', kind: 'List', items: [own('item', plant('dropped item'))] }),
    'flow.yaml': stringify(own('flow', plant('dropped flow')), { collectionStyle: 'flow', lineWidth: 0 }),
    '.fleetignore': 'ignored.env\n',
    'ignored.env': `KEY=${plant('dropped by .fleetignore')}\n`,
  }),
};

/** Fields that take only a reference, given a value all the same. */
export const REFERENCES_ONLY = (plant: Plant): any => ({
  modules: {
    loadBalancer: {
      ...METALLB,
      metallb: { ...METALLB.metallb, peers: { tor: { ...METALLB.metallb.peers.tor, credentials: plant('bgp') } } },
    },
    externalSecrets: { stores: { aws: { type: 'aws', region: 'eu-west-1', credentials: plant('store') } } },
    dns: { zones: { public: { type: 'cloudflare', credentials: plant('zone') } } },
    monitoring: { type: 'mimir', mimir: s3({ credentials: s3Keys(plant, 'mimir') }) },
    logging: {
      type: 'loki',
      loki: {
        ...s3({ credentials: plant('loki') }),
        central: { url: 'https://logs.example.com', credentials: plant('central') },
      },
    },
    tracing: { type: 'tempo', tempo: s3({ credentials: plant('tempo') }) },
    dr: {
      type: 'on-premises',
      velero: s3({ credentials: plant('velero') }),
      etcdBackup: { s3: { credentials: plant('etcd') } },
    },
  },
  plugins: { submariner: { ...SUBMARINER, brokerCredentials: { token: plant('broker') } } },
});
