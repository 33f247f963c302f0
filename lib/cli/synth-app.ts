import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { type Diagnostic, Reporter } from '../base/diagnostics';
import { stringAt } from '../base/json';
import { readYamlFile } from '../base/yaml/reader';
import { FLAGS_VARIABLE, type Flags } from '../delivery/fleet-app-props';
import { conclude, EXIT } from './exit';

const CONFIG = 'cdk8s.yaml';

/** Read as input, a program's folder would be one bundle for one cluster, and that tree would replace the real one. */
export function isProgram(path: string): boolean {
  return basename(path) === CONFIG || existsSync(join(path, CONFIG));
}

/** Runs the app of cdk8s.yaml as `cdk8s synth` does, but with our flags and without erasing the output first. */
export function synthApp(flags: Flags, onReceipt?: (text: string) => void): number {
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
  return runApp(app, flags.outdir ?? stringAt(config[0]?.value, 'output') ?? 'dist', flags, onReceipt);
}

function runApp(command: string, outdir: string, flags: Flags, onReceipt?: (text: string) => void): number {
  const folder = mkdtempSync(join(tmpdir(), 'flotilla-'));
  const receipt = join(folder, 'receipt');
  const env = { ...process.env, CDK8S_OUTDIR: outdir, [FLAGS_VARIABLE]: JSON.stringify({ ...flags, receipt }) };
  const { status } = spawnSync(command, { shell: true, stdio: 'inherit', env });
  const synthesized = existsSync(receipt);
  if (synthesized && status === 0) onReceipt?.(readFileSync(receipt, 'utf8'));
  rmSync(folder, { recursive: true });
  if (status !== 0) return EXIT.failed;
  if (synthesized) return EXIT.done;
  const fix = 'make the app a FleetApp, and end the program with app.synth()';
  return conclude([{ severity: 'error', source: CONFIG, field: 'app', message: 'ran no FleetApp.synth()', fix }]);
}
