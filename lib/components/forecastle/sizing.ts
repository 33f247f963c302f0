import { podFields, type Sizing } from '../../addon';

export const FORECASTLE_SIZING: Sizing = {
  requests: { 'forecastle.deployment.resources': ['50m', '50Mi'] },
  workloads: [{ at: 'forecastle.deployment', replicas: [1, 1, 2], spread: { app: 'forecastle' } }],
  // As KFD runs it.
  defaults: () => ({
    'forecastle.deployment.securityContext': {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ['ALL'] },
      readOnlyRootFilesystem: true,
      runAsNonRoot: true,
      runAsUser: 1000,
      runAsGroup: 3000,
      seccompProfile: { type: 'RuntimeDefault' },
    },
  }),
  patches: ({ priorityClassName }) => [podFields({ kind: 'Deployment' }, { priorityClassName })],
};
