import { Fleet, FleetApp } from 'cdk8s-flotilla';
import { Tenants } from 'example-flotilla-tenants';

const app = new FleetApp();
new Fleet(app, 'fleet', {
  use: [Tenants],
  defaults: {
    addons: {
      tenants: {
        defaultQuota: { 'requests.cpu': '2', 'requests.memory': '4Gi' },
        namespaces: { shop: { admins: ['shop-team'] }, sandbox: { admins: ['developers'] } },
      },
    },
  },
  groups: [
    {
      name: 'prod',
      selector: { matchLabels: { env: 'prod' } },
      props: {
        modules: {
          ingress: {
            baseDomain: 'example.com',
            haproxy: { type: 'single' },
            certManager: { clusterIssuer: { name: 'acme', email: 'ops@example.com', type: 'http01' } },
          },
          auth: { provider: { type: 'basicAuth' } },
        },
        addons: {
          tenants: { namespaces: { shop: { viewers: ['support'], quota: { 'requests.cpu': '16' } }, sandbox: null } },
        },
      },
    },
  ],
  clusters: [{ name: 'dev' }, { name: 'prod', labels: { env: 'prod' } }],
});
app.synth();
