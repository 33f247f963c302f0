import { Construct } from 'constructs';
import { addSizing, type JsonObject, type Placement, Release, type RepositoryChart, Unit } from '../../addon';
import { recorded } from '../recorded';
import { ROOK_NAMESPACE } from './chart';
import { DRIVERS_SIZING } from './sizing';
import { nodeAffinityOf } from './values';

const CHART: RepositoryChart = {
  repository: 'https://ceph.github.io/ceph-csi-operator',
  name: 'ceph-csi-drivers',
  version: '1.0.4',
};

const FACTS = recorded(CHART, {
  needs: ['csi.ceph.io'],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

/** The drivers for block and file volumes, which from 1.20 on Rook leaves to a chart of their own. */
export class CsiDrivers extends Construct {
  readonly unit: Unit;

  constructor(scope: Construct, placement: Placement, values: JsonObject) {
    super(scope, 'csi');
    addSizing(this, DRIVERS_SIZING);
    this.unit = new Unit(this, 'rook-csi', { holdsData: "the drivers without which no pod mounts Ceph's volumes" });
    new Release(this.unit, 'rook-csi', {
      ...FACTS,
      namespace: ROOK_NAMESPACE,
      chart: CHART,
      values: driversValues(placement),
      overrides: { values },
    });
  }
}

function driversValues({ nodeSelector, tolerations }: Placement): JsonObject {
  const nodeAffinity = nodeAffinityOf(nodeSelector);
  const driver = (type: string): JsonObject => ({
    // The provisioner that Rook's StorageClasses name.
    name: `${ROOK_NAMESPACE}.${type}.csi.ceph.com`,
    snapshotPolicy: 'volumeSnapshot',
    nodePlugin: { priorityClassName: 'system-node-critical', tolerations },
    controllerPlugin: {
      priorityClassName: 'system-cluster-critical',
      tolerations,
      affinity: nodeAffinity && { nodeAffinity },
    },
  });
  return {
    operatorConfig: {
      namespace: ROOK_NAMESPACE,
      // The operator's chart lists the images there.
      driverSpecDefaults: { imageSet: { name: 'rook-csi-operator-image-set-configmap' } },
    },
    drivers: { rbd: driver('rbd'), cephfs: driver('cephfs'), nfs: { enabled: false }, nvmeof: { enabled: false } },
  };
}
