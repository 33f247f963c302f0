import { synthCluster } from '../../lib/testing';
import { withApiServer } from './support/api-server';
import { chartsOf } from './support/conforms';
import { API_SERVER, needs } from './support/needs';
import { render } from './support/render';

const gatekeeper = { installDefaultPolicies: false, enforcementAction: 'deny' } as const;
const cluster = synthCluster({ modules: { policy: { type: 'gatekeeper', gatekeeper } } });
const namespace = (name: string, labels = {}) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels } });
const IGNORED = { 'admission.gatekeeper.sh/ignore': 'yes' };

needs({ charts: chartsOf(cluster), programs: API_SERVER }).test(
  'while Gatekeeper is down, no namespace can exempt itself, and all others can be written',
  async () => {
    const [webhooks] = (await render(cluster)).all('ValidatingWebhookConfiguration');
    await withApiServer(
      async (server) => {
        expect(await server.apply(webhooks)).toBeUndefined();
        // The server takes a moment to load the webhook.
        let refusal: string | undefined;
        for (let tries = 0; !refusal && tries < 100; tries++) {
          refusal = await server.apply(namespace('shop', IGNORED), { dryRun: true });
          await new Promise((resolve) => setTimeout(resolve, 100));
        }
        expect(refusal).toContain('check-ignore-label.gatekeeper.sh');
        expect(await server.apply(namespace('shop'))).toBeUndefined();
        expect(await server.apply(cluster.find('Namespace', 'gatekeeper-system'))).toBeUndefined();
      },
      { webhooks: true },
    );
  },
);
