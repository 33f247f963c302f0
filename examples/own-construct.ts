// A construct of your own, which gets the cluster's ingress, certificate and login as the modules' UIs do.
import { ClusterChart, FleetApp, Unit, WebEndpoint } from 'cdk8s-flotilla';
import { Construct } from 'constructs';

class StatusPage extends Construct {
  constructor(scope: Construct, id: string, props: { readonly image: string }) {
    super(scope, id);
    const metadata = { name: 'status', namespace: 'status' };
    const labels = { app: 'status' };
    const containers = [{ name: 'web', image: props.image, ports: [{ containerPort: 8080 }] }];
    new Unit(this, 'status').add(
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: metadata.namespace } },
      {
        apiVersion: 'apps/v1',
        kind: 'Deployment',
        metadata,
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { containers } } },
      },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: labels, ports: [{ port: 80, targetPort: 8080 }] },
      },
    );
    new WebEndpoint(this, 'status', { namespace: metadata.namespace, service: metadata.name, port: 80 });
  }
}

const app = new FleetApp();

const prod = new ClusterChart(app, 'prod', {
  modules: {
    ingress: {
      baseDomain: 'ops.example.com',
      haproxy: { type: 'single' },
      certManager: { clusterIssuer: { name: 'letsencrypt', email: 'ops@example.com', type: 'http01' } },
    },
    auth: { provider: { type: 'basicAuth' } },
  },
});
new StatusPage(prod, 'status-page', { image: 'registry.example.com/status:1.0.0' });

app.synth();
