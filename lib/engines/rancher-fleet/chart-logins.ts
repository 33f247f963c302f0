import type { Reporter } from '../../base/diagnostics';
import type { RancherGitSettings } from '../../rancher/props';

/** The Secret that a chart's source names, and the address that it is for. */
export interface ChartLogin {
  readonly bundle: string;
  readonly secret: string;
  readonly url: string;
}

/** The Secret that holds the logins by bundle, where the charts have several. */
const LOGINS_BY_PATH = 'flotilla-chart-logins';

/** Rancher Fleet uses one Secret, the GitRepo's, for all charts. `folder` is where the bundles are in the repository. */
export function loginSettings(
  logins: readonly ChartLogin[],
  folder: string,
  report: Reporter,
): RancherGitSettings & { readonly helmSecretNameForPaths?: string } {
  const secrets = [...new Set(logins.map(({ secret }) => secret))].sort();
  const [helmSecretName] = secrets;
  if (helmSecretName === undefined) return {};
  const helmRepoURLRegex = patternOf(logins);
  if (secrets.length === 1) {
    report.advise(
      `Rancher Fleet fetches the charts itself, so it reads their login ${helmSecretName} in its workspace`,
      'make the Secret there, on the cluster where Fleet runs',
    );
    return { helmSecretName, helmRepoURLRegex };
  }
  const paths = [...new Set(logins.map(({ bundle }) => bundle))].sort().map((bundle) => {
    const own = [...new Set(logins.flatMap((login) => (login.bundle === bundle ? login.secret : [])))].sort();
    if (own.length > 1) {
      report.error(
        `the charts of bundle ${bundle} name the logins ${own.join(', ')}, and Rancher Fleet has one for a bundle`,
        'give them all the same, or set rancherFleet.helmSecretName',
      );
    }
    return `${folder}/${bundle} (${own[0]})`;
  });
  report.advise(
    `Rancher Fleet fetches the charts itself, and reads several logins from one Secret, ${LOGINS_BY_PATH}`,
    `make it in Fleet's workspace, with a secrets-path.yaml that has the login of each path: ${paths.join(', ')}`,
  );
  return { helmSecretNameForPaths: LOGINS_BY_PATH, helmRepoURLRegex };
}

function patternOf(logins: readonly ChartLogin[]): string {
  const urls = new Set(logins.map(({ url }) => url.replace(/\/$/, '').replace(/[^\w/:-]/g, '\\$&')));
  // Anchored at both ends, so that the credentials never go to a host with a longer name.
  return `^(git::)?(${[...urls].sort().join('|')})([/?]|$)`;
}
