import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { StringMap } from '../core/kubernetes';

export interface OwnPackage {
  readonly folder: string;
  readonly name: string;
  readonly version: string;
  readonly devDependencies: StringMap;
}

/** The copy of this package that is running. */
export function ownPackage(): OwnPackage {
  const path = require.resolve('cdk8s-flotilla/package.json');
  return { ...JSON.parse(readFileSync(path, 'utf8')), folder: dirname(path) };
}
