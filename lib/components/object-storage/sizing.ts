import { ONE_AT_A_TIME, type Sizing } from '../../addon';

export const MINIO_SIZING: Sizing = {
  requests: { resources: ['100m', '512Mi'], 'makeBucketJob.resources': ['10m', '128Mi'] },
  priority: ['priorityClassName'],
};

export const DISTRIBUTED_SIZING: Sizing = {
  workloads: [{ name: 'minio', replicas: [3, 3, 3], budget: ONE_AT_A_TIME }],
};
