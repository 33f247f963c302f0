import { ClusterChart, Fleet, FleetApp, Unit } from '../../lib';
import { Addon, defineService, useSecret } from '../../lib/addon';
import { synthApp, synthCluster } from '../../lib/testing';
import { refusal } from '../support/output';

const QUEUE = defineService<{ size: number }>('example.com/queue');
const FORMAT = { description: 'The token', parts: { token: {} }, keys: { token: 'token' as const } };

class Queue extends Addon {
  static readonly rules = {
    key: 'queue',
    schema: {
      type: 'object',
      properties: { size: { type: 'integer' }, note: { type: 'string' }, token: { type: 'string', secret: true } },
      required: ['size'],
      additionalProperties: false,
    },
    check: ({ size }, report) => size > 9 && report.at('size').error('must be at most 9'),
    offers: ({ size }) => QUEUE.offer({ size }),
  };

  constructor(scope, id, props) {
    super(scope, id);
    this.assemble(Queue.rules, props, ({ report }) => {
      useSecret(this, { namespace: 'q', name: 'q', format: FORMAT, source: props.token, report: report.at('token') });
    });
  }
}

class Worker extends Addon {
  static readonly rules = { key: 'worker', schema: { type: 'object' } };

  constructor(scope, id, props) {
    super(scope, id);
    this.assemble(Worker.rules, props, () => {
      const data = { size: String(QUEUE.use(this)?.size) };
      new Unit(this, 'worker').add({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'w', namespace: 'q' },
        data,
      });
    });
  }
}

const use = [Queue, Worker];
const fleet = (app, own) =>
  new Fleet(app, 'fleet', {
    use,
    defaults: { addons: { queue: { size: 1, note: 'a', token: 'literal-token' }, worker: {} } },
    clusters: [{ name: 'test', props: { addons: own } }],
  });
const layered = (own) => synthApp((app) => fleet(app, own))[0]!;

test('layers, props and constructs in either order give one tree', () => {
  const queue = { size: 2, token: 'literal-token' };
  const byLayers = layered({ queue: { size: 2, note: null } });
  expect(byLayers.find('ConfigMap', 'w').data).toEqual({ size: '2' });
  const others = [
    synthCluster({ use, addons: { queue, worker: {} } }),
    synthCluster({}, (chart) => [new Worker(chart, 'worker', {}), new Queue(chart, 'queue', queue)]),
    synthCluster({}, (chart) => [new Queue(chart, 'queue', queue), new Worker(chart, 'worker', {})]),
  ];
  for (const other of others) expect(other.files).toEqual(byLayers.files);
  expect([...byLayers.files.values()].join()).not.toContain('literal-token');
});

test('null in a layer turns an add-on off', () => {
  expect(layered({ queue: null }).find('ConfigMap', 'w').data).toEqual({ size: 'undefined' });
});

test('explain names the layers, and masks secrets', () => {
  const explained = fleet(new FleetApp(), { queue: { size: 2 }, typo: { token: 'another' } }).explain('test', 'addons');
  expect(explained).toEqual(
    expect.arrayContaining([
      { field: 'addons.queue.size', value: 2, layer: 'own props', overrides: ['defaults'] },
      { field: 'addons.queue.token', value: '<secret>', layer: 'defaults', overrides: [] },
    ]),
  );
  expect(JSON.stringify(explained)).not.toMatch(/literal-token|another/);
});

test.each([
  [{ queue: { size: 'big' } }, 'own props: addons.queue.size: must be a whole number'],
  [{ queue: { size: 10 } }, 'own props: addons.queue.size: must be at most 9'],
  [{ queue: { sise: 1 } }, 'did you mean "size"?'],
  [{ queu: {} }, 'did you mean "queue"?'],
])('%j is refused', (own, message) => {
  expect(refusal(() => layered(own))).toContain(message);
});

test('a copy of the package with another kernel protocol is refused', () => {
  const app = new FleetApp();
  app[Symbol.for('cdk8s-flotilla.protocol')] = 0;
  expect(refusal(() => new ClusterChart(app, 'test'))).toContain('npm ls cdk8s-flotilla');
});
