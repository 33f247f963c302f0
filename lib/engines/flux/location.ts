import { posix } from 'node:path';
import { stringAt } from '../../base/json';
import type { TreeLocation } from '../engine';

export const FLUX_LOCATION: TreeLocation = {
  pathOf(files) {
    const { tree } = files;
    const cluster = tree
      .list('')
      .find((name) => name.endsWith('/') && tree.list(`${name}bootstrap/`).includes('root.yaml'));
    const path = cluster && stringAt(files.value(`${cluster}bootstrap/root.yaml`), 'spec', 'path');
    return path?.split('/').slice(1, -2).join('/');
  },
  moved(file, text, from, to) {
    const [cluster, folder] = file.split('/');
    const pathOf = (root: string, below: string): string => ['.', root, cluster, below].filter(Boolean).join('/');
    if (folder === 'charts') return text;
    if (file.endsWith('/bootstrap/source.yaml')) {
      return text.replaceAll(posix.join(from, `${cluster}/`), posix.join(to, `${cluster}/`));
    }
    return ['flux', 'units/', 'charts/'].reduce(
      (result, below) => result.replaceAll(pathOf(from, below), pathOf(to, below)),
      text,
    );
  },
  entryPoint: "each cluster's bootstrap/ folder",
};
