import { type Command, Option } from 'commander';
import type { OutdatedChart, OutdatedOptions } from '../review/versions/outdated';
import { withChartOptions, withProgress } from './chart-options';
import { conclude, type Exit } from './exit';

const CLUSTERS_NAMED = 4;

export function outdatedCommand(program: Command, exit: Exit): void {
  withChartOptions(program.command('outdated'))
    .description('list the charts of a tree that have a newer version in their repository')
    .argument('[dist]', "the tree, or one cluster's folder of it", 'dist')
    .addOption(new Option('--format <form>', 'how to print it').choices(['text', 'json']).default('text'))
    .action(async (dist: string, { format, ...options }: OutdatedOptions & { readonly format: string }) => {
      const { outdatedCharts } = require('../review/versions/outdated') as typeof import('../review/versions/outdated');
      const { charts, diagnostics } = await withProgress('charts', (onProgress) =>
        outdatedCharts(dist, { ...options, onProgress }),
      );
      if (format === 'json') console.log(JSON.stringify(charts, undefined, 2));
      else if (charts.length > 0) console.log(tableOf(charts));
      else if (diagnostics.length === 0) console.log('No chart has a newer version.');
      exit(conclude(diagnostics));
    });
}

function tableOf(charts: readonly OutdatedChart[]): string {
  const rows = [
    ['CHART', 'VERSION', 'SAME MAJOR', 'LATEST', 'CLUSTERS'],
    ...charts.map(({ name, version, compatible, latest, clusters }) => {
      const more = clusters.length > CLUSTERS_NAMED ? ` and ${clusters.length - CLUSTERS_NAMED} more` : '';
      return [name, version, compatible, latest, clusters.slice(0, CLUSTERS_NAMED).join(', ') + more];
    }),
  ];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widthOf(column)))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
