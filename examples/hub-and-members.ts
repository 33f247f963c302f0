// Three shops that need no Flux of their own: the hub installs their backups and policies.
import { Fleet, FleetApp } from 'cdk8s-flotilla';

const app = new FleetApp();

new Fleet(app, 'shops', {
  driveFromHub: true,
  clusters: [
    { name: 'lisbon' },
    { name: 'oslo' },
    // A cluster's own props are its last layer, and null takes a plugin away.
    { name: 'lab', props: { plugins: { backup: null } } },
  ],
  plugins: {
    backup: {
      storage: {
        secretName: 'backup-keys',
        location: { provider: 'aws', bucket: 'shop-backups', region: 'eu-west-1' },
      },
    },
    policy: { kyverno: { podSecurity: { standard: 'baseline' } } },
  },
});

app.synth();
