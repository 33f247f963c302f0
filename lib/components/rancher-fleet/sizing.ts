import { podFields, type Sizing } from '../../addon';

/** Its controllers elect a leader. */
export const CONTROLLER_SIZING: Sizing = {
  name: 'fleet',
  requests: { resources: ['20m', '128Mi'] },
  priority: ['priorityClassName'],
  workloads: ['controller', 'gitjob', 'helmops'].map((at) => ({ at, replicas: [1, 1, 2] })),
  patches: ({ priorityClassName, resources }) => [
    podFields(
      { kind: 'CronJob' },
      { priorityClassName, containers: [{ name: 'cleanup', resources: resources('10m', '64Mi') }] },
    ),
  ],
};

/** The chart reads neither from its values. */
export const AGENT_SIZING: Sizing = {
  patches: ({ priorityClassName, resources }) => [
    podFields(
      { kind: 'Deployment' },
      { priorityClassName, containers: [{ name: 'fleet-agent', resources: resources('20m', '128Mi') }] },
    ),
  ],
};
