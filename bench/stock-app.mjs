// The same objects as plain ApiObjects in a stock cdk8s App: node stock-app.mjs <clusters> <out> <objects.json>
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { filled } from './template.mjs';
import { variants } from './workload.mjs';

const { ApiObject, App, Chart } = createRequire(import.meta.url)('cdk8s');
const [count, outdir, template] = process.argv.slice(2);
const text = readFileSync(template, 'utf8');

const app = new App({ outdir });
for (const cluster of variants(Number(count))) {
  const chart = new Chart(app, cluster.name);
  for (const [index, object] of JSON.parse(filled(text, cluster)).entries()) new ApiObject(chart, `o${index}`, object);
}
app.synth();
