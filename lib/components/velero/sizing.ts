import { type Appended, mounts, type Sizing } from '../../addon';

const HOME = '/home/velero';

/** Only one server may run. */
export const VELERO_SIZING: Sizing = { requests: { resources: ['100m', '256Mi'] }, priority: ['priorityClassName'] };

export const NODE_AGENT_SIZING: Sizing = {
  requests: { 'nodeAgent.resources': ['100m', '100Mi'] },
  priority: ['nodeAgent.priorityClassName'],
};

/** As KFD runs it. That user has no home in the image, and Velero keeps its repositories' settings there. */
export const VELERO_SECURITY: Sizing = {
  defaults: () => ({
    podSecurityContext: { runAsNonRoot: true, runAsUser: 1000, fsGroup: 2000 },
    'containerSecurityContext.allowPrivilegeEscalation': false,
  }),
  appended: ({ given }): Appended =>
    given('podSecurityContext') !== undefined || mounts(given('extraVolumeMounts'), HOME)
      ? {}
      : {
          extraVolumes: [{ name: 'writable', emptyDir: {} }],
          extraVolumeMounts: [{ name: 'writable', mountPath: HOME }],
          'configuration.extraEnvVars': [{ name: 'HOME', value: HOME }],
        },
};
