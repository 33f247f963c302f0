import { Release, useCommon } from '../../lib';
import { synthCluster } from '../../lib/testing';
import { needs, podsOf, render, verifyFindings } from './support';
import { placementProblems, pullSecretProblems } from './support/pods';

const placement = { nodeSelector: { pool: 'apps' }, tolerations: [{ key: 'apps', operator: 'Exists' } as const] };
const common = { ...placement, registry: 'mirror.example.com', imagePullSecret: 'mirror' };

needs({ charts: true }).test("a user's release takes the mirror, placement and pull Secret", async () => {
  const chart = { repository: 'https://charts.example.com', name: 'cert-manager', version: 'v1.21.1' };
  const images = ['controller', 'cainjector', 'webhook'].map((part) => `quay.io/jetstack/cert-manager-${part}:v1.21.1`);
  // That check is a Helm hook, which no post-renderer reaches.
  const values = { startupapicheck: { enabled: false } };
  const cluster = synthCluster({ common }, (scope) =>
    useCommon(new Release(scope, 'certs', { namespace: 'certs', chart, values }), { images }),
  );
  const rendered = await render(cluster);
  expect(podsOf(rendered).map(({ spec }) => spec.containers[0].image)).toEqual(
    Array(3).fill(expect.stringMatching(/^mirror\.example\.com\/jetstack\//)),
  );
  expect([...placementProblems(rendered, placement), ...pullSecretProblems(rendered, 'mirror')]).toEqual([]);
  // The chart names this image in an argument, and verify says that the mirror misses it.
  expect(await verifyFindings(cluster)).toEqual([expect.stringContaining('cert-manager-acmesolver')]);
});
