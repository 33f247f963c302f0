import type { Requests, Sizing } from '../../addon';

/** The charts have requests, and give Ceph's daemons system classes. The plugin's props say how many there are. */
export const ROOK_SIZING: Sizing = { name: 'rook', priority: ['priorityClassName'] };

export const CSI_OPERATOR_SIZING: Sizing = {
  name: 'rook',
  priority: ['ceph-csi-operator.controllerManager.priorityClassName'],
};

const DRIVERS = ['drivers.rbd', 'drivers.cephfs'];
const SIDECAR: Requests = ['50m', '128Mi'];
const PLUGIN: Requests = ['250m', '512Mi'];
const ROTATOR: Requests = ['10m', '32Mi'];
const CONTAINERS = {
  nodePlugin: { plugin: PLUGIN, registrar: SIDECAR, logRotator: ROTATOR },
  controllerPlugin: {
    plugin: PLUGIN,
    provisioner: SIDECAR,
    attacher: SIDECAR,
    resizer: SIDECAR,
    snapshotter: SIDECAR,
    logRotator: ROTATOR,
  },
};

/** The CSI operator keeps a driver's controllers on different nodes. */
export const DRIVERS_SIZING: Sizing = {
  requests: Object.fromEntries(
    DRIVERS.flatMap((driver) =>
      Object.entries(CONTAINERS).flatMap(([pod, containers]) =>
        Object.entries(containers).map(([name, requests]) => [`${driver}.${pod}.resources.${name}`, requests]),
      ),
    ),
  ),
  workloads: DRIVERS.map((driver) => ({ at: `${driver}.controllerPlugin`, replicas: [1, 2, 2] })),
};
