import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { StringMap } from '../kernel/kubernetes';

/** A copy of this package on disk. */
export interface OwnPackage {
  readonly folder: string;
  readonly name: string;
  readonly version: string;
  readonly devDependencies: StringMap;
}

/** The copy that is running. */
export function ownPackage(): OwnPackage {
  const path = require.resolve('cdk8s-flotilla/package.json');
  return { ...JSON.parse(readFileSync(path, 'utf8')), folder: dirname(path) };
}
