import { didYouMean, type Reporter, valueAt } from '../../addon';
import { DEX_CHART } from './chart';
import { clientIdOf, slugOf } from './credentials';
import type { DexConfig } from './props';

const CONNECTOR_TYPES = [
  'atlassian-crowd',
  'authproxy',
  'bitbucket-cloud',
  'gitea',
  'github',
  'gitlab',
  'google',
  'keystone',
  'ldap',
  'linkedin',
  'microsoft',
  'mockCallback',
  'mockPassword',
  'oauth',
  'oidc',
  'openshift',
  'saml',
  'samlExperimental',
];

/** What Dex would refuse only when it starts, which leaves every UI locked. */
export function checkDex(dex: DexConfig, ownIds: readonly string[], report: Reporter): void {
  const { connectors, additionalStaticClients: clients = [] } = dex;
  if (connectors.length === 0 && !valueAt(dex.values, 'config', 'enablePasswordDB')) {
    report
      .at('connectors')
      .error('is empty, and Dex does not start without one', 'add a connector such as ldap or oidc');
  }
  connectors.forEach(({ type }, index) => {
    if (CONNECTOR_TYPES.includes(type)) return;
    report
      .at('connectors', index, 'type')
      .warn(`"${type}" is no connector of the Dex in chart ${DEX_CHART.version}`, didYouMean(type, CONNECTOR_TYPES));
  });
  clients.forEach(({ id, idEnv, secret, secretEnv }, index) => {
    const field = report.at('additionalStaticClients', index);
    if (Boolean(id) === Boolean(idEnv)) field.error('must have exactly one of id and idEnv');
    if (secret !== undefined && secretEnv) field.error('has both secret and secretEnv', 'remove one');
    if (id && ownIds.includes(id))
      field.at('id').error(`"${id}" is the client that this module makes`, 'choose another id');
  });
  checkDistinct(
    connectors.map(({ id }) => id),
    report.at('connectors'),
  );
  checkDistinct(clients.map(clientIdOf), report.at('additionalStaticClients'));
}

/** Each id names a Secret, in which case and punctuation are lost. */
function checkDistinct(ids: readonly (string | undefined)[], report: Reporter): void {
  const seen = new Map<string, string>();
  ids.forEach((id, index) => {
    if (!id) return;
    const slug = slugOf(id);
    const earlier = seen.get(slug);
    if (slug === '') report.at(index, 'id').error('must have a letter from a to z or a digit');
    else if (earlier) report.at(index, 'id').error(`"${id}" cannot be told from "${earlier}"`, 'choose another id');
    seen.set(slug, id);
  });
}
