import { posix } from 'node:path';
import { stringAt } from '../../base/json';
import type { TreeLocation } from '../engine';

export const ARGO_CD_LOCATION: TreeLocation = {
  pathOf(files) {
    const { tree } = files;
    const cluster = tree
      .list('')
      .find((name) => name.endsWith('/') && tree.list(`${name}bootstrap/`).includes('project.yaml'));
    const path = cluster && stringAt(files.value(`${cluster}bootstrap/root.yaml`), 'spec', 'source', 'path');
    return path?.split('/').slice(0, -2).join('/');
  },
  moved(file, text, from, to) {
    const [, cluster] = /^([^/]+)\/(applications\/|bootstrap\/root\.yaml)/.exec(file) ?? [];
    if (cluster === undefined) return text;
    const [was = '', is = ''] = [from, to].map((root) => ` path: ${posix.join(root, cluster)}/`);
    return text.replace(was, () => is);
  },
  entryPoint: "each cluster's bootstrap/root.yaml",
};
