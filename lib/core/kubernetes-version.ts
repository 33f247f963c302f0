import type { Construct } from 'constructs';
import { type Environment, environmentOf } from './environment';

/** The minor number of a version such as `v1.30.6`. KFD's versions follow those of Kubernetes. */
export function minorOf(version: string | undefined): number | undefined {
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
  const need = `${software} needs Kubernetes ${oldest} or later`;
  const fix = 'upgrade the cluster first, or choose an older chart with "chart.version"';
  if (environment.kubernetesVersion) environment.report.error(`${need}, and the cluster has ${version}`, fix);
  else environment.report.warn(`${need}, and distributionVersion suggests ${version}`, fix);
}
