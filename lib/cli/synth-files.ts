import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Diagnostic, isError } from '../base/diagnostics';
import { ClusterChart } from '../cluster/cluster-chart';
import { FleetApp } from '../delivery/fleet-app';
import type { FleetAppProps } from '../delivery/fleet-app-props';
import { writeTree } from '../delivery/write-tree';
import type { InputOptions } from '../formats/input-format';
import { readInputs } from '../formats/inputs';
import { downloadsFolderOf } from '../kernel/lock';
import { secretsFolderOf } from '../kernel/secrets/folder';
import { fleetRecordsOf } from '../rancher/records';
import { conclude } from './exit';
import { isProgram } from './synth-app';

/** Writes the tree for the clusters that files describe, and gives the exit status. */
export async function synthFiles(
  paths: readonly string[],
  props: FleetAppProps,
  options: InputOptions,
  work = (app: FleetApp): Diagnostic[] => writeTree(app, props, (sinks) => app.deliver(sinks)),
): Promise<number> {
  const program = paths.find(isProgram);
  if (program !== undefined) {
    const fix = 'run flotilla synth in its folder with no path, or name the files and folders to read';
    return conclude([{ severity: 'error', message: `${program} is a cdk8s project, not input`, fix }]);
  }
  const app = new FleetApp(props, paths.map(folderOf));
  const readErrors = new Set<Diagnostic>();
  let hasFailed = false;
  const report = app.report.into((diagnostic) => {
    // Whoever builds one cluster need not have the secrets of the others.
    const wanted = props.driveFromHub ? undefined : props.clusters;
    if (diagnostic.cluster !== undefined && wanted?.includes(diagnostic.cluster) === false) return;
    if (isError(diagnostic) && diagnostic.field) readErrors.add(diagnostic);
    hasFailed ||= isError(diagnostic);
    app.report.forward(diagnostic);
  });
  const inputs = await readInputs(
    paths,
    {
      ...options,
      ...app.fleets,
      withoutSecrets: props.check,
      publicNames: app.publicNames,
      publicValues: app.publicValues,
      engine: app.engine,
      ignoredPaths: [app.outdir, secretsFolderOf(app.outdir), app.sealed, downloadsFolderOf(app.lock.file)],
      outdir: app.outdir,
      onRollout: (plan) => fleetRecordsOf(app).rollouts.push(plan),
    },
    report,
  );
  // The app would say so too, but with advice for a program.
  if (inputs.length === 0 && !hasFailed) {
    report.error(
      'the input describes no cluster',
      'name a furyctl.yaml, a Kurator Fleet with members, or a folder of bundles',
    );
  }
  for (const { name, props: own, locate } of inputs) {
    app.addCluster(name, (scope) => new ClusterChart(scope, name, own), { labels: own.labels ?? {}, locate });
  }
  const diagnostics = work(app);
  // A module's error about a value that could not be read only repeats the read error.
  const unread = new Set([...readErrors].map(placeOf));
  return conclude(diagnostics.filter((one) => readErrors.has(one) || !unread.has(placeOf(one))));
}

function placeOf({ cluster, source, field }: Diagnostic): string {
  return JSON.stringify([cluster, source, field]);
}

function folderOf(path: string): string {
  return existsSync(path) && statSync(path).isDirectory() ? path : dirname(path);
}
