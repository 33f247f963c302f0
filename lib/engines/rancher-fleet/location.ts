import { stringAt } from '../../base/json';
import type { TreeLocation } from '../engine';

const GIT_REPOS = 'objects/gitrepos.yaml';

export const RANCHER_FLEET_LOCATION: TreeLocation = {
  pathOf(files) {
    if (!files.tree.list('objects/').includes('gitrepos.yaml')) return undefined;
    return stringAt(files.value(GIT_REPOS), 'spec', 'paths', 0)?.replace(/\/?bundles$/, '');
  },
  moved: (file, text, _from, to) => (file === GIT_REPOS ? text.replace(/(paths:\s+- ).*/g, `$1${to}/bundles`) : text),
  entryPoint: GIT_REPOS,
};
