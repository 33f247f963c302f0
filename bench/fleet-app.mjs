// Flotilla as a program: node fleet-app.mjs <clusters> <out> [extra days [the only cluster that gets them]]
import { createRequire } from 'node:module';
import { distribution, variants } from './workload.mjs';

const { Fleet, FleetApp } = createRequire(import.meta.url)('../build/lib');
const [count, outdir, extraDays = 0, only] = process.argv.slice(2);

const app = new FleetApp({ outdir });
new Fleet(app, 'fleet', {
  clusters: variants(Number(count), Number(extraDays), only).map(({ name, ...labels }) => ({ name, labels })),
  defaults: ({ name, labels }) => distribution({ name, ...labels }),
});
app.synth();
