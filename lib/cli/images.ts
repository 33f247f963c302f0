import { type Command, Option } from 'commander';
import { EXIT, type Exit } from './exit';

export function imagesCommand(program: Command, exit: Exit): void {
  program
    .command('images')
    .description('list what a mirror must hold: a line for each image, with its name in the mirror')
    .argument('[dist]', "the tree, or one cluster's folder of it", 'dist')
    .addOption(
      new Option('--format <form>', 'images, charts (repository, name and version), or both as json')
        .choices(['images', 'charts', 'json'])
        .default('images'),
    )
    .action((dist: string, { format }: { readonly format: 'images' | 'charts' | 'json' }) => {
      const { mirrorContent } = require('../review/images') as typeof import('../review/images');
      const { images, charts } = mirrorContent(dist);
      const lines = {
        images: images.map(({ source, mirrored }) => (mirrored ? `${source} ${mirrored}` : source)),
        charts: charts.map(({ repository, name, version = '*' }) => `${repository} ${name} ${version}`),
        json: [JSON.stringify({ images, charts }, undefined, 2)],
      }[format];
      for (const line of lines) console.log(line);
      exit(EXIT.done);
    });
}
