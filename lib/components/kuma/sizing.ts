import { ONE_AT_A_TIME, podFields, type Sizing } from '../../addon';

export const KUMA_SIZING: Sizing = {
  workloads: [{ name: 'kuma-control-plane', at: 'controlPlane', replicas: [1, 1, 2], budget: ONE_AT_A_TIME }],
  patches: ({ priorityClassName }) => [podFields({ kind: 'Deployment' }, { priorityClassName })],
};
