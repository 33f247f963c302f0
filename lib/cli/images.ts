import { type Command, Option } from 'commander';
import { type ReviewFlags, reviewing, withReviewOptions } from './chart-options';
import { conclude, type Exit } from './exit';

const FORMATS = ['images', 'clusters', 'charts', 'json'] as const;

interface ImagesFlags extends ReviewFlags {
  readonly format: (typeof FORMATS)[number];
  readonly render: boolean;
}

export function imagesCommand(program: Command, exit: Exit): void {
  withReviewOptions(program.command('images'))
    .description('list the images that the clusters run, each with its name in the mirror')
    .addOption(
      new Option('--format <form>', 'images, each with its clusters, charts, or all of it as json')
        .choices(FORMATS)
        .default('images'),
    )
    .option('--no-render', 'list only what synth knew, with no helm and no chart')
    .action(async (dist: string, { format, render, ...flags }: ImagesFlags) => {
      const { mirrorContent } = require('../review/images') as typeof import('../review/images');
      const { images, charts, diagnostics } = await reviewing(flags, (options) =>
        mirrorContent(dist, options, render && format !== 'charts'),
      );
      const lines = {
        images: images.map(({ source, mirrored }) => (mirrored ? `${source} ${mirrored}` : source)),
        clusters: images.map(({ source, mirrored, clusters }) => `${mirrored ?? source} ${clusters.join(',')}`),
        charts: charts.map(({ repository, name, version = '*' }) => `${repository} ${name} ${version}`),
        json: [JSON.stringify({ images, charts }, undefined, 2)],
      }[format];
      for (const line of lines) console.log(line);
      exit(conclude(diagnostics));
    });
}
