import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Diagnostic, Reporter } from '../core/diagnostics';
import { stringAt } from '../core/json';
import { readYamlFile } from '../core/yaml-reader';
import { FLAGS_VARIABLE, type Flags } from '../delivery/fleet-app-props';
import { conclude, EXIT } from './exit';

const CONFIG = 'cdk8s.yaml';

/** Read as input, a program's folder would be one bundle for one cluster, and that tree would replace the real one. */
export function isProgram(path: string): boolean {
  return basename(path) === CONFIG || existsSync(join(path, CONFIG));
}

/** Runs the app of cdk8s.yaml as `cdk8s synth` does, but with our flags and without erasing the output first. */
export function synthApp(flags: Flags): number {
  if (!existsSync(CONFIG)) {
    const fix = 'name a file to read, or run flotilla init';
    return conclude([{ severity: 'error', message: `no path is given, and this folder has no ${CONFIG}`, fix }]);
  }
  const diagnostics: Diagnostic[] = [];
  const config = readYamlFile(CONFIG, new Reporter((diagnostic) => diagnostics.push(diagnostic)));
  if (!config) return conclude(diagnostics);
  const app = stringAt(config[0]?.value, 'app');
  if (!app) {
    const fix = 'give the command that runs your program';
    return conclude([{ severity: 'error', source: CONFIG, field: 'app', message: 'is missing', fix }]);
  }
  const { status } = spawnSync(app, {
    shell: true,
    stdio: 'inherit',
    env: {
      ...process.env,
      CDK8S_OUTDIR: flags.outdir ?? stringAt(config[0]?.value, 'output') ?? 'dist',
      [FLAGS_VARIABLE]: JSON.stringify(flags),
    },
  });
  return status === 0 ? EXIT.done : EXIT.failed;
}
