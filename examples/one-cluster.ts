// One cluster on bare metal, from its pod network to single sign-on in front of every UI.
import { ClusterChart, FleetApp } from 'cdk8s-flotilla';

const app = new FleetApp();

new ClusterChart(app, 'prod', {
  kubernetesVersion: '1.34',
  modules: {
    networking: { type: 'cilium', cilium: { podCidr: '10.20.0.0/16', maskSize: 24 } },
    ingress: {
      baseDomain: 'ops.example.com',
      haproxy: { type: 'single' },
      certManager: { clusterIssuer: { name: 'letsencrypt', email: 'ops@example.com', type: 'http01' } },
    },
    auth: {
      provider: { type: 'sso' },
      baseDomain: 'example.com',
      dex: {
        connectors: [
          {
            type: 'github',
            id: 'github',
            name: 'GitHub',
            config: {
              clientID: 'my-app-id',
              clientSecret: { name: 'github-oauth' },
              redirectURI: 'https://login.example.com/callback',
              orgs: [{ name: 'example' }],
            },
          },
        ],
      },
    },
    monitoring: { type: 'prometheus', alertmanager: { slackWebhookUrl: { name: 'slack-webhook' } } },
  },
});

app.synth();
