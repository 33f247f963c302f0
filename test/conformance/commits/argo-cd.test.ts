import {
  ARGO_PROGRAMS,
  applyBootstrap,
  findApplication,
  installArgoCd,
  isolated,
  pendingOf,
  refresh,
  unsettled,
} from '../argo-cd/argo';
import type { RealEngine } from './driver';
import { testKnownChanges, testRandomCommits } from './scenarios';

const REAL_ARGO_CD: RealEngine = {
  name: 'the real Argo CD',
  programs: ARGO_PROGRAMS,
  delivery: 'argo-cd',
  install: (_, cluster) => installArgoCd(cluster),
  async deliver(project, cluster, revision) {
    await applyBootstrap(project, cluster);
    await refresh(cluster);
    return pendingOf(project, cluster, revision);
  },
  unhealthy: (cluster) => unsettled(cluster),
  async hasFailed(cluster, release) {
    const { status } = (await findApplication(cluster, `prod.${release}.web`)) ?? {};
    return status?.operationState?.message?.includes(`"${release}" is invalid`) ?? false;
  },
};

isolated(__filename, 'under the real Argo CD, commits do what diff has said', {}, () => {
  testKnownChanges(REAL_ARGO_CD);
  testRandomCommits(REAL_ARGO_CD);
});
