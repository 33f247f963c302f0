import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { folderWithPackage, ROOT, succeeded } from './installed';

export const EXAMPLES = readdirSync(join(ROOT, 'examples')).flatMap((name) => /^(.*)\.ts$/.exec(name)?.[1] ?? []);

/** Compiles the examples against the package, and gives a function that runs one. */
export function compiledExamples() {
  const { folder, shell } = folderWithPackage();
  cpSync(join(ROOT, 'examples'), join(folder, 'examples'), { recursive: true });
  succeeded(shell(folder, 'tsc --project examples'));
  return (name: string) => {
    const out = join(folder, 'out', name);
    return { ...shell(folder, `node build/examples/${name}.js`, { CDK8S_OUTDIR: out }), out };
  };
}
