import { formatDiagnostics } from '../../lib/base/diagnostics';
import { synthCluster } from '../../lib/testing';
import { ISSUER } from '../support/edge';
import { OFF, SWITCHES, withEverySwitch } from '../support/switches';

/** The tree's lines, but for a chart's own switch: `x: false`, or `x:` with `enabled: false` below it. */
function linesOf(props: any): string[] {
  return [...synthCluster(props).files].flatMap(([path, text]) =>
    `${path}\n${text}`
      .replace(/^.*:\n *enabled: false$/gm, '')
      .replace(/^.*(: false|PrometheusNotConnectedToAlertmanagers: true)$/gm, '')
      // Every release lists the kinds that hold data, and the groups that hold none.
      .replace(/^ *(kind|group): ".*\|.*"$/gm, '')
      .split('\n'),
  );
}

const everything = linesOf(withEverySwitch());

test.each(SWITCHES)('switched off, nothing in the tree or the inventory matches %s', (trace, modules) => {
  expect(everything.some((line) => trace.test(line))).toBe(true);
  expect(linesOf(withEverySwitch(modules)).filter((line) => trace.test(line))).toEqual([]);
});

test('snapshots cannot be moved without the node agent', () => {
  const velero = { nodeAgent: OFF, schedules: { definitions: { full: { snapshotMoveData: true } } } };
  expect(() => synthCluster(withEverySwitch({ dr: { velero } }))).toThrow('snapshotMoveData needs the node agent');
});

describe("the cluster's own", () => {
  const ingress = (certManager: object, tls?: object): any => ({
    ingress: { baseDomain: 'ops.example.com', haproxy: { type: 'single', tls }, certManager },
  });
  const units = (cluster) => cluster.inventory.units.map(({ name }) => name);

  test('cert-manager gets our issuer and nothing else', () => {
    const cluster = synthCluster({ apis: ['cert-manager.io'], modules: ingress({ ...OFF, clusterIssuer: ISSUER }) });
    expect(units(cluster).filter((name) => name.startsWith('cert-manager'))).toEqual(['cert-manager-config']);
    expect(cluster.all('Namespace').map(({ metadata }) => metadata.name)).not.toContain('cert-manager');
    expect(cluster.warnings).toEqual([]);
  });

  test("issuer signs the UIs' certificates", () => {
    const cluster = synthCluster({ modules: ingress({ ...OFF, existingClusterIssuer: 'corporate' }) });
    expect(cluster.all('ClusterIssuer')).toEqual([]);
    expect(cluster.find('Ingress', 'forecastle').metadata.annotations).toMatchObject({
      'cert-manager.io/cluster-issuer': 'corporate',
    });
  });

  test('cert-manager must be among the apis, if they are listed', () => {
    expect(() => synthCluster({ apis: [], modules: ingress({ ...OFF, clusterIssuer: ISSUER }) })).toThrow(
      'needs the API cert-manager.io',
    );
  });

  test("CRDs serve Prometheus's operator", () => {
    const modules: any = { monitoring: { type: 'prometheus', prometheusOperatorCrds: OFF } };
    const cluster = synthCluster({ apis: ['monitoring.coreos.com'], modules });
    expect(units(cluster)).toContain('kube-prometheus-stack');
    expect(JSON.stringify(cluster.inventory)).not.toContain('prometheus-operator-crds');
    expect(cluster.warnings).toEqual([]);
  });

  test.each([
    ['cert-manager.io', ingress({ clusterIssuer: ISSUER }), 'ingress.certManager.enabled'],
    ['monitoring.coreos.com', { monitoring: { type: 'prometheus' } }, 'monitoring.prometheusOperatorCrds.enabled'],
  ])('%s in apis gives a warning that names the switch', (api, modules, field) => {
    expect(formatDiagnostics(synthCluster({ apis: [api], modules }).warnings)).toContain(
      `${field}: is not set, so it is installed, although the cluster's apis list ${api}`,
    );
  });

  test.each(['secret', 'none'])('certificates have the issuer under the TLS provider %s', (provider) => {
    const issuer: any = synthCluster({ modules: ingress({ clusterIssuer: ISSUER }, { provider }) }).find(
      'ClusterIssuer',
      'acme',
    );
    expect(issuer.spec.acme.solvers).toEqual([{ http01: { ingress: { ingressClassName: 'haproxy' } } }]);
  });
});
