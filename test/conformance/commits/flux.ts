import { CONTROLLERS, isReady, KUSTOMIZATION, RELEASE } from '../flux/cluster';
import type { RealEngine } from './driver';

export const REAL_FLUX: RealEngine = {
  name: 'the real Flux',
  programs: CONTROLLERS,
  delivery: 'flux',
  install: (_, cluster) => cluster.installFlux(),
  async deliver(project, cluster, revision) {
    await cluster.shell(
      `kubectl apply --server-side -f dist/prod/bootstrap/
       kubectl -n flux-system annotate --overwrite gitrepository --all reconcile.fluxcd.io/requestedAt=${revision}`,
      project.folder,
    );
    return () => cluster.pending(project.units('prod'), revision);
  },
  async unhealthy({ api }) {
    const all = [...(await api.list(...KUSTOMIZATION)), ...(await api.list(...RELEASE))];
    return all.filter((one) => !isReady(one)).map(({ metadata }) => metadata.name);
  },
  async hasFailed({ api }, name) {
    const { status, spec } = (await api.find(...RELEASE, name, 'web')) ?? {};
    // The second failure comes after Flux's remedy, an uninstall or a rollback.
    return spec?.values?.broken && (status?.installFailures ?? 0) + (status?.upgradeFailures ?? 0) >= 2;
  },
};
