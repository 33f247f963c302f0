import { Wiring } from '../../lib/review/network/connections';

const object = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'app', namespace: 'web', labels: { app: 'a' } },
  spec,
});

test.each([{ port: 'metrics' }, { targetPort: 'stats' }, { targetPort: 9000 }])(
  "a ServiceMonitor's endpoint %j leads to the pod's port",
  (endpoint) => {
    const container = { name: 'app', ports: [{ name: 'stats', containerPort: 9000 }] };
    const objects = [
      object('monitoring.coreos.com/v1', 'Prometheus', {}),
      object('apps/v1', 'Deployment', {
        template: { metadata: { labels: { app: 'a' } }, spec: { containers: [container] } },
      }),
      object('v1', 'Service', { selector: { app: 'a' }, ports: [{ name: 'metrics', port: 80, targetPort: 'stats' }] }),
      object('monitoring.coreos.com/v1', 'ServiceMonitor', { selector: {}, endpoints: [endpoint] }),
    ];
    const connections = new Wiring(objects.map((one) => ({ object: one })) as any).connections();
    const scrapes = connections.filter(({ cause }) => cause.object.kind === 'ServiceMonitor');
    expect(scrapes.map(({ port }) => port.port)).toEqual([9000]);
  },
);
