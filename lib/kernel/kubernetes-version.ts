import type { Construct } from 'constructs';
import { SILENT } from '../base/diagnostics';
import { stringAt } from '../base/json';
import { parseYaml } from '../base/yaml/reader';
import { type Environment, environmentOf } from './environment';
import type { LocalChart } from './helm/chart-facts';

/** The minor number of a version such as `v1.30.6`. KFD's versions follow those of Kubernetes. */
function minorOf(version: string | undefined): number | undefined {
  const minor = version === undefined ? undefined : /^v?1\.(\d+)/.exec(version)?.[1];
  return minor === undefined ? undefined : Number(minor);
}

/** The declared Kubernetes version, or else the one that the KFD version goes with. */
export function kubernetesVersionOf({ kubernetesVersion, distributionVersion }: Environment): string | undefined {
  const minor = minorOf(distributionVersion);
  return kubernetesVersion?.replace(/^v/, '') ?? (minor === undefined ? undefined : `1.${minor}`);
}

/** Reports software that is too new for the cluster. */
export function checkKubernetesVersion(scope: Construct, software: string, oldest: string): void {
  const environment = environmentOf(scope);
  const version = kubernetesVersionOf(environment);
  if ((minorOf(version) ?? Number.POSITIVE_INFINITY) >= (minorOf(oldest) ?? 0)) return;
  const fix = 'upgrade the cluster first, or choose an older chart with "chart.version"';
  refuse(environment, `${software} needs Kubernetes ${oldest} or later`, fix);
}

/** Clusters share their charts. */
const ranges = new WeakMap<LocalChart['files'], string | undefined>();

/** Reports a user's chart whose `kubeVersion` rules the cluster out, so that Helm would refuse it. */
export function checkLocalChartVersion(scope: Construct, { name, files }: LocalChart): void {
  const environment = environmentOf(scope);
  const version = /^[\d.]+/.exec(kubernetesVersionOf(environment) ?? '')?.[0];
  if (version === undefined) return;
  if (!ranges.has(files)) {
    const text = Buffer.from(files.get('Chart.yaml') ?? '').toString();
    ranges.set(files, stringAt(parseYaml(text, 'Chart.yaml', SILENT)?.[0]?.value, 'kubeVersion'));
  }
  const wanted = ranges.get(files);
  if (wanted === undefined) return;
  const { intersects, validRange } = require('semver') as typeof import('semver');
  // Helm also takes a comma for "and". A version with no patch number stands for all of its patches.
  const range = validRange(wanted.replaceAll(',', ' '));
  if (range && !intersects(range, version)) {
    refuse(
      environment,
      `the local chart ${name} needs Kubernetes ${wanted}`,
      'change the cluster, or kubeVersion in its Chart.yaml',
    );
  }
}

function refuse(environment: Environment, need: string, fix: string): void {
  const version = kubernetesVersionOf(environment);
  if (environment.kubernetesVersion) environment.report.error(`${need}, and the cluster has ${version}`, fix);
  else environment.report.warn(`${need}, and distributionVersion suggests ${version}`, fix);
}
