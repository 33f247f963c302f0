import { type Appended, mounts, named, ONE_AT_A_TIME, type Sizing } from '../../addon';

export const DEX_SIZING: Sizing = {
  requests: { resources: ['100m', '100Mi'] },
  priority: ['priorityClassName'],
  workloads: [{ name: 'dex', key: 'replicaCount', replicas: [1, 1, 2], spread: named('dex'), budget: ONE_AT_A_TIME }],
  // Read-only, as KFD runs it. The image's entry point writes the expanded config to /tmp.
  defaults: () => ({ 'securityContext.readOnlyRootFilesystem': true }),
  appended: ({ given }): Appended =>
    mounts(given('volumeMounts'), '/tmp')
      ? {}
      : { volumes: [{ name: 'writable', emptyDir: {} }], volumeMounts: [{ name: 'writable', mountPath: '/tmp' }] },
};
