// Flotilla as a program: node fleet-app.mjs <clusters> <out> [extra days]
import { createRequire } from 'node:module';
import { distribution, variants } from './workload.mjs';

const { Fleet, FleetApp } = createRequire(import.meta.url)('../build/lib');
const [count, outdir, extraDays = 0] = process.argv.slice(2);

const app = new FleetApp({ outdir });
new Fleet(app, 'fleet', {
  clusters: variants(Number(count), Number(extraDays)).map(({ name, ...labels }) => ({ name, labels })),
  defaults: ({ name, labels }) => distribution({ name, ...labels }),
});
app.synth();
