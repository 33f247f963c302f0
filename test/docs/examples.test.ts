import { compiledExamples, EXAMPLES } from '../support/examples';
import { filesIn } from '../support/folders';

const run = compiledExamples();

/** What each example is there to show: a file that it writes, and something in it. */
const SHOWS: Record<string, [string, RegExp]> = {
  'one-cluster': ['prod/inventory.json', /"url":"https:\/\/grafana.ops.example.com","access":"sso"/],
  'hub-and-members': ['hub/inventory.json', /^(?![\s\S]*lab\.velero)[\s\S]*"oslo\.velero"/],
  'mixed-fleet': ['cloud-us/inventory.json', /^(?![\s\S]*secretAccessKey)[\s\S]*"external-dns-public"/],
  'own-construct': ['prod/inventory.json', /"url":"https:\/\/status.ops.example.com","access":"basicAuth"/],
  'stock-app': ['tracing.k8s.yaml', /kind: HelmRelease[\s\S]*name: traces-s3/],
};

test.each(EXAMPLES)('examples/%s.ts compiles, and runs with no warning', (name) => {
  const { status, stderr, out } = run(name);
  expect([status, stderr]).toEqual([0, expect.not.stringMatching(/^(warning|error)/m)]);
  const [file, content] = SHOWS[name]!;
  expect(filesIn(out)[file]).toMatch(content);
});
