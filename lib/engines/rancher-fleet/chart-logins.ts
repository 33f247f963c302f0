import type { Reporter } from '../../base/diagnostics';
import type { RancherGitSettings } from '../../rancher/props';

/** The Secret that a chart's source names, and the address that it is for. */
export interface ChartLogin {
  readonly secret: string;
  readonly url: string;
}

/** Rancher Fleet uses one Secret, the GitRepo's, for all charts. By default it is the one that the charts name. */
export function loginSettings(logins: readonly ChartLogin[], report: Reporter): RancherGitSettings {
  const secrets = [...new Set(logins.map(({ secret }) => secret))].sort();
  const [helmSecretName] = secrets;
  if (helmSecretName === undefined) return {};
  if (secrets.length > 1) {
    report.error(
      `charts name the logins ${secrets.join(', ')}, and a GitRepo of Rancher Fleet has one`,
      'give them all the same, or set rancherFleet.helmSecretName',
    );
  }
  report.advise(
    `Rancher Fleet fetches the charts itself, so it reads their login ${helmSecretName} in its workspace`,
    'make the Secret there, on the cluster where Fleet runs',
  );
  const urls = new Set(logins.map(({ url }) => url.replace(/\/$/, '').replace(/[^\w/:-]/g, '\\$&')));
  // Anchored at both ends, so that the credentials never go to a host with a longer name.
  return { helmSecretName, helmRepoURLRegex: `^(git::)?(${[...urls].sort().join('|')})([/?]|$)` };
}
