import type { Command } from 'commander';
import { EXIT, type Exit } from './exit';

export function graphCommand(program: Command, exit: Exit): void {
  program
    .command('graph')
    .description("draw a cluster's install order as a Mermaid flowchart")
    .argument('<cluster>')
    .argument('[dist]', 'the tree', 'dist')
    .action((cluster: string, dist: string) => {
      const { installGraph, inventoryOf } = require('../review/graph') as typeof import('../review/graph');
      console.log(installGraph(inventoryOf(dist, cluster)));
      exit(EXIT.done);
    });
}
