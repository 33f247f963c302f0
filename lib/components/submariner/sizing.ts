import { podFields, type Sizing } from '../../addon';

/** The chart reads neither from its values, and the operator has no field for those of the pods that it starts. */
export const SUBMARINER_SIZING: Sizing = {
  name: 'sm-operator',
  patches: ({ priorityClassName, resources }) => [
    podFields(
      { kind: 'Deployment' },
      { priorityClassName, containers: [{ name: 'submariner-operator', resources: resources('20m', '64Mi') }] },
    ),
  ],
};
