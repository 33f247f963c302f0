import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { ConfigError, type Diagnostic } from '../base/diagnostics';
import { OutputFolder } from '../delivery/output-folder';
import type { ReviewOptions } from '../review/each-cluster';
import { type ReviewFlags, reviewing, withReviewOptions } from './chart-options';
import { conclude, type Exit } from './exit';

export function renderCommand(program: Command, exit: Exit): void {
  withReviewOptions(program.command('render'))
    .description("print each cluster's final objects, with its charts rendered and no Secret's value")
    .option('--out <folder>', 'write <cluster>/<unit>.yaml into this folder')
    .action(async (dist: string, { out, ...flags }: ReviewFlags & { readonly out?: string }) => {
      const diagnostics = await reviewing(flags, (options, clear) =>
        out === undefined ? print(dist, options, clear) : write(dist, options, out),
      );
      exit(conclude(diagnostics));
    });
}

function print(dist: string, options: ReviewOptions, clear: () => void): Promise<Diagnostic[]> {
  const { renderTree } = require('../review/render') as typeof import('../review/render');
  return renderTree(dist, options, (_, units) => {
    clear();
    if (units.size > 0) console.log([...units.values()].join('').trimEnd());
  });
}

/** Leaves the folder as it was unless everything renders. */
async function write(dist: string, options: ReviewOptions, out: string): Promise<Diagnostic[]> {
  const { renderTree } = require('../review/render') as typeof import('../review/render');
  refuseSynthOutput(out);
  const folder = new OutputFolder(out);
  try {
    const diagnostics = await renderTree(dist, options, (cluster, units) =>
      folder.write(cluster, new Map([...units].map(([unit, text]) => [`${unit}.yaml`, text]))),
    );
    if (diagnostics.length > 0) return diagnostics;
    if ((options.clusters ?? options.selector ?? options.base) === undefined) folder.removeOthers();
    folder.commit();
    return [];
  } finally {
    folder.abort();
  }
}

/** Synth's files count as ours too, so they would be removed as stale. */
function refuseSynthOutput(out: string): void {
  const folders = ['.', ...foldersIn(out), ...foldersIn(join(out, 'clusters')).map((name) => `clusters/${name}`)];
  const isTree = folders.some((name) => existsSync(join(out, name, 'inventory.json')));
  if (!isTree && !/\.secrets[\\/]*$/.test(out)) return;
  throw new ConfigError([
    {
      severity: 'error',
      source: out,
      message: 'holds what flotilla synth wrote',
      fix: 'give --out a folder of its own',
    },
  ]);
}

function foldersIn(path: string): string[] {
  return existsSync(path) ? readdirSync(path) : [];
}
