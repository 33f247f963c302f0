import { named, type Sizing } from '../../addon';

export const OPERATOR_SIZING: Sizing = {
  requests: { resources: ['100m', '128Mi'] },
  priority: ['priorityClassName'],
  workloads: [{ key: 'replicaCount', replicas: [1, 1, 2], spread: named('logging-operator') }],
};

export const FLUENTD_SIZING: Sizing = {
  kind: 'Logging',
  requests: {
    'fluentd.resources': ['1000m', '700Mi'],
    'fluentd.configReloaderResources': ['10m', '32Mi'],
    'fluentd.configCheckResources': ['50m', '128Mi'],
  },
  priority: ['fluentd.podPriorityClassName'],
  workloads: [
    {
      at: 'fluentd',
      key: 'scaling.replicas',
      replicas: [1, 2, 2],
      budget: { pdb: { maxUnavailable: 1 } },
      guard:
        'Each Fluentd has a volume, with the logs that it has not yet sent. Wait until the buffers are empty before their number falls.',
    },
  ],
};

export const FLUENT_BIT_SIZING: Sizing = {
  kind: 'FluentbitAgent',
  requests: { resources: ['100m', '100M'] },
  priority: ['podPriorityClassName'],
};

export const TAILER_SIZING: Sizing[] = ['EventTailer', 'HostTailer'].map((kind) => ({
  kind,
  priority: ['workloadOverrides.priorityClassName'],
}));
