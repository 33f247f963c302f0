import type { Construct } from 'constructs';
import {
  addCheck,
  type BuiltCluster,
  type JsonValue,
  type KubernetesObject,
  listAt,
  markOpen,
  parseYaml,
  type Reporter,
  SILENT,
  ssoRoutes,
  stringAt,
  valueAt,
} from '../../addon';
import { DEX_NAMESPACE } from '../../components/dex/chart';
import { publicConnectors } from '../../components/dex/public-connectors';
import { audienceOf, proxiesTo } from '../../components/pomerium/audience';
import { POMERIUM_SERVICE, ROUTES_CONFIG_MAP, ROUTES_FILE } from '../../components/pomerium/objects';
import type { PomeriumConfig } from '../../components/pomerium/props';
import { policyOf, splitRoutes } from '../../components/pomerium/routes';
import { userRoutes } from '../../components/pomerium/user-routes';

/** Reads who may open each UI from the final routes and connectors. `report` is at the module. */
export function checkSsoAccess(
  scope: Construct,
  config: PomeriumConfig,
  connectors: JsonValue,
  report: Reporter,
): void {
  addCheck(scope, (entries, cluster) => {
    const find = (kind: string, namespace: string, name: string): KubernetesObject | undefined =>
      entries.find(
        ({ object }) =>
          object.kind === kind && object.metadata.namespace === namespace && object.metadata.name === name,
      )?.object;
    const text = stringAt(find('ConfigMap', POMERIUM_SERVICE.namespace, ROUTES_CONFIG_MAP), 'data', ROUTES_FILE);
    const file = parseYaml(text ?? '', ROUTES_FILE, SILENT)?.[0]?.value;
    const routes = [
      ...listAt(file, 'routes'),
      ...listAt(file, 'policy'),
      ...splitRoutes(scope, userRoutes(config) ?? []).secret,
    ];
    const dex = find('HelmRelease', DEX_NAMESPACE, 'dex');
    const [open] = publicConnectors(valueAt(dex, 'spec', 'values', 'config', 'connectors'));
    for (const { endpoint, to } of ssoRoutes(cluster)) {
      const audiences = routes.filter((route) => proxiesTo(route, to)).map(audienceOf);
      if (audiences.includes('anyone')) markOpen(cluster, endpoint, "a route of Pomerium's to it needs no login");
      else if (open && audiences.includes('signed-in')) {
        markOpen(cluster, endpoint, `its policy takes whoever signs in, and connector ${open.id} signs in anyone`);
      }
    }
    warnOfClosedUis(cluster, config, connectors, report);
  });
}

function warnOfClosedUis(cluster: BuiltCluster, config: PomeriumConfig, connectors: JsonValue, report: Reporter): void {
  const closed = ssoRoutes(cluster).flatMap((route) => (policyOf(route, config) ? [] : [route.endpoint]));
  for (const { id, narrowedBy } of closed.length > 0 ? publicConnectors(connectors) : []) {
    const narrow = narrowedBy === undefined ? '' : `set ${narrowedBy} in the connector's config, or `;
    report
      .at('dex', 'connectors')
      .warn(
        `connector ${id} signs in anyone who has an account with its provider, so nobody may open ${closed.join(', ')}`,
        `say who may: ${narrow}give pomerium.defaultPolicy or a policy for each UI in pomerium.defaultRoutesPolicy`,
      );
  }
}
