// Node writing our files and computing nothing: node floor.mjs <clusters> <out> <files.json>
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { filled } from './template.mjs';
import { variants } from './workload.mjs';

const [count, outdir, template] = process.argv.slice(2);
const files = Object.entries(JSON.parse(readFileSync(template, 'utf8')));
const folders = new Set(files.map(([path]) => dirname(path)));

for (const cluster of variants(Number(count))) {
  for (const folder of folders) mkdirSync(`${outdir}/${cluster.name}/${folder}`, { recursive: true });
  for (const [path, text] of files) writeFileSync(`${outdir}/${cluster.name}/${path}`, filled(text, cluster));
}
