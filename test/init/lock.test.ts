import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { folderWithPackage, ROOT, succeeded } from '../support/installed';

const { folder, shell } = folderWithPackage();
const LOCK = `flotilla lock --offline --charts ${JSON.stringify(join(ROOT, 'test/conformance/fixtures/charts'))}`;

const PROGRAM = `const { ClusterChart, FleetApp, Release, Unit } = require('cdk8s-flotilla');
const app = new FleetApp({ strict: true });
const chart = { repository: 'https://charts.example.com', name: 'shop', version: process.env.VERSION };
new Release(new Unit(new ClusterChart(app, 'prod'), 'shop'), 'shop', { namespace: 'shop', chart });
app.synth();`;

test('lock asks a program for its ranges, writes beside cdk8s.yaml and no tree, and drops a pin that it no longer uses', () => {
  writeFileSync(join(folder, 'cdk8s.yaml'), 'app: node main.js\n');
  writeFileSync(join(folder, 'main.js'), PROGRAM);
  const run = (script: string, VERSION = '1.x') => shell(folder, script, { VERSION });
  expect(run('flotilla synth').stderr).toContain('run flotilla lock');
  expect(run(`${LOCK} && test ! -e dist`)).toEqual({
    status: 0,
    stdout: 'shop 1.x: 1.0.0\nWrote flotilla.lock. Now run flotilla synth.\n',
    stderr: '',
  });
  succeeded(run('flotilla synth && grep -q "version: .\\?1.0.0" dist/prod/units/shop/manifests.yaml'));
  expect(succeeded(run(LOCK, '1.0.0'))).toContain('shop 1.x: no longer used');
  expect(readFileSync(join(folder, 'flotilla.lock'), 'utf8')).not.toContain('shop');
});
