import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  CLAIMS_ARE_FIXED,
  dashboardMetadata,
  deepMerge,
  environmentOf,
  type Guarded,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { MONITORING_NAMESPACE } from '../kube-prometheus-stack/chart';
import type { LongTermStore } from '../kube-prometheus-stack/data-sources';
import { BUCKET_IS_NOT_COPIED } from '../object-storage/bucket';
import { storeTraffic } from '../object-storage/store-traffic';
import { withoutDashboards } from '../recorded';
import { MIMIR, MIMIR_CHART, MIMIR_FACTS } from './chart';
import { addMimirMonitors, mimirMonitorValues } from './monitors';
import { MIMIR_SIZING } from './sizing';
import { type MimirOptions, mimirValues } from './values';

const GATEWAY = `http://${MIMIR}-gateway.${MONITORING_NAMESPACE}.svc`;

/** The tenant is a folder in the bucket. It is KFD's, so that a bucket that KFD filled can be read. */
export const MIMIR_STORE: LongTermStore = {
  writeUrl: `${GATEWAY}/api/v1/push`,
  queryUrl: `${GATEWAY}/prometheus`,
  tenant: 'fury',
};

const GUARDED: Guarded = {
  ...Object.fromEntries(
    [
      'common.storage.s3.endpoint',
      'common.storage.azure.account_name',
      'blocks_storage.s3.bucket_name',
      'blocks_storage.gcs.bucket_name',
      'blocks_storage.azure.container_name',
    ].map((key) => [`mimir.structuredConfig.${key}`, BUCKET_IS_NOT_COPIED]),
  ),
  ...Object.fromEntries(
    ['ingester', 'store_gateway', 'compactor'].flatMap((part) =>
      ['size', 'storageClass'].map((key) => [`${part}.persistentVolume.${key}`, CLAIMS_ARE_FIXED]),
    ),
  ),
};

export interface MimirProps extends MimirOptions {
  readonly overrides?: ReleaseOverrides;
}

/** Keeps metrics in a bucket for longer than Prometheus does. */
export class Mimir extends Construct {
  constructor(scope: Construct, props: MimirProps) {
    super(scope, MIMIR);
    addSizing(this, MIMIR_SIZING);
    const namespace = MONITORING_NAMESPACE;
    const unit = new Unit(this, 'mimir', {
      dependsOn: props.bucket.dependsOn,
      holdsData: 'the metrics that Mimir has not yet written to its bucket',
      claimsStorage: true,
    });
    const dashboards = dashboardMetadata(this, 'Mimir');
    new Release(unit, MIMIR, {
      ...(dashboards ? MIMIR_FACTS : withoutDashboards(MIMIR_FACTS)),
      namespace,
      chart: MIMIR_CHART,
      values: deepMerge(mimirValues(props, environmentOf(this).common.storageClass), mimirMonitorValues(dashboards)),
      overrides: props.overrides,
      guarded: GUARDED,
    });
    allowTraffic(this, () => storeTraffic({ release: MIMIR, namespace, chart: MIMIR_CHART, bucket: props.bucket }));
    addMimirMonitors(this);
  }
}
