// Review applies our post-renderer without kustomize, and the engines apply it with kustomize.

import { Release, Unit } from '../../lib';
import { KEEP_ON_UNINSTALL } from '../../lib/kernel/kubernetes';
import { postRender } from '../../lib/review/post-render';
import { applyOurRenderer } from '../../lib/review/protection-patches';
import { synthCluster } from '../../lib/testing';
import { OBJECTS, STORE } from '../support/commits';
import { needs } from './support';
import { renderer } from './support/render';

async function expectSameAsKustomize(objects: readonly any[], ours: any): Promise<void> {
  // Without its first line a patch is not known as ours.
  const patches = ours.kustomize.patches.map((one: any) => ({ ...one, patch: one.patch.replace(/^#.*\n/, '') }));
  const real = await postRender(objects, [{ kustomize: { patches } }], renderer.cache);
  const sorted = (all: readonly any[]) =>
    all
      .map(({ metadata, ...rest }) => ({
        ...rest,
        metadata: { ...metadata, annotations: { ...metadata.annotations } },
      }))
      .sort((a, b) => `${a.kind}/${a.metadata.name}`.localeCompare(`${b.kind}/${b.metadata.name}`));
  expect(sorted(applyOurRenderer(objects, ours))).toEqual(sorted(real.objects));
}

needs({ programs: ['kustomize'] }).test('our post-renderer does under kustomize what review makes of it', async () => {
  const objects = Object.entries(OBJECTS).flatMap(([type, make]) => [make(type), make(`${type}.b`)]);
  objects.push({
    ...OBJECTS.settings('kept'),
    kind: 'Secret',
    metadata: { name: 'kept', annotations: KEEP_ON_UNINSTALL },
  });
  const rules = {
    protect: [
      { kind: 'RoleBinding', name: 'binding.b' },
      { kind: 'ConfigMap', group: '' },
    ],
    unprotect: [{ kind: 'Secret' }, { kind: 'Database', name: 'database' }, { kind: 'StatefulSet', name: 'server.b' }],
  };
  for (const dataProtection of [undefined, rules]) {
    const cluster = synthCluster({ common: { dataProtection } }, (scope) => {
      new Release(new Unit(scope, 'app'), 'app', { namespace: 'web', chart: STORE });
    });
    await expectSameAsKustomize(objects, cluster.find('HelmRelease', 'app').spec.postRenderers.at(-1));
  }
});
