import { Fleet, FleetApp } from './lib';

const app = new FleetApp();

new Fleet(app, 'fleet', {
  clusters: [
    { name: 'prod-eu', labels: { env: 'prod', region: 'eu-west-1' } },
    { name: 'prod-us', labels: { env: 'prod', region: 'us-east-2' } },
    { name: 'dev', labels: { env: 'dev' }, props: { modules: { networking: { type: 'calico' } } } },
  ],

  // Every cluster starts from these. No secret is written here: each inventory.json lists the Secrets to make.
  defaults: ({ name }) => ({
    kubernetesVersion: '1.34',
    modules: {
      ingress: {
        baseDomain: `${name}.example.com`,
        haproxy: { type: 'single' },
        certManager: { clusterIssuer: { name: 'letsencrypt', email: 'platform@example.com', type: 'http01' } },
      },
      auth: { provider: { type: 'basicAuth', basicAuth: { name: 'ui-users' } } },
      monitoring: { type: 'prometheus', prometheus: { retentionTime: '7d' } },
    },
  }),

  // A group adds to the clusters that it selects. Maps merge, and lists replace.
  groups: [
    {
      name: 'prod',
      selector: { matchLabels: { env: 'prod' } },
      props: ({ name, labels }) => ({
        common: {
          nodeSelector: { pool: 'infra' },
          tolerations: [{ key: 'pool', value: 'infra', effect: 'NoSchedule' }],
        },
        modules: {
          monitoring: { prometheus: { retentionTime: '30d' } },
          logging: {
            type: 'loki',
            loki: {
              backend: 'externalEndpoint',
              externalEndpoint: {
                endpoint: `s3.${labels.region}.amazonaws.com`,
                bucketName: `example-logs-${name}`,
                credentials: { name: 'logs-bucket' },
              },
              storeErrors: true,
            },
          },
          policy: { type: 'kyverno', kyverno: { validationFailureAction: 'Enforce', installDefaultPolicies: true } },
        },
      }),
    },
  ],

  // A fleet plugin spans clusters. Here each gets Velero, and a folder of its own in one bucket.
  plugins: {
    backup: {
      chart: { version: '12.1.0' },
      storage: {
        location: { provider: 'aws', bucket: 'example-backups', region: 'eu-west-1' },
        secretName: 'backup-bucket',
      },
    },
  },
});

app.synth();
