import type { Construct } from 'constructs';
import { Addon, type AddonRules, assumeApi, isEnabled, podIdentityOf, resolvePlacement } from '../../addon';
import { ClusterAutoscaler } from '../../components/cluster-autoscaler/cluster-autoscaler';
import { addSnapshotClass, addStorageClass } from '../../components/ebs/classes';
import { EbsCsiDriver } from '../../components/ebs/csi-driver';
import { type AwsComponentOptions, EKS } from '../../components/eks';
import { NodeTerminationHandler } from '../../components/node-termination-handler/node-termination-handler';
import { SnapshotController } from '../../components/snapshot-controller/snapshot-controller';
import type { AwsConfig, AwsModuleProps, AwsPackageConfig } from './props';

/** For EKS: the cluster autoscaler, the node termination handler, and EBS volumes with their snapshots. */
export class AwsModule extends Addon {
  static readonly rules: AddonRules<AwsConfig, 'aws'> = {
    key: 'aws',
    schema: 'AwsModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 12 },
    offers: () => EKS.offer(true),
  };

  constructor(scope: Construct, id: string, props: AwsModuleProps) {
    super(scope, id);
    this.assemble(AwsModule.rules, props, ({ cluster, common, report }) => {
      const { region, clusterName = cluster, clusterAutoscaler, nodeTerminationHandler, ebsCsiDriver } = props;
      const { ebsSnapshotController, storageClass } = props;
      if (clusterName === undefined) {
        report.at('clusterName').error('is required in a chart that is no cluster', "give the cluster's name at AWS");
        return;
      }
      const optionsOf = (block: AwsPackageConfig | undefined): AwsComponentOptions => ({
        clusterName,
        region,
        placement: resolvePlacement(block?.overrides, props.overrides, common),
        annotations: podIdentityOf(block?.credentials)?.annotations,
        overrides: block,
      });
      if (isEnabled(clusterAutoscaler)) {
        new ClusterAutoscaler(this, optionsOf(clusterAutoscaler), report.at('clusterAutoscaler'));
      }
      if (isEnabled(nodeTerminationHandler)) new NodeTerminationHandler(this, nodeTerminationHandler);
      if (isEnabled(ebsCsiDriver)) new EbsCsiDriver(this, optionsOf(ebsCsiDriver));
      if (isEnabled(ebsSnapshotController)) {
        new SnapshotController(this, optionsOf(ebsSnapshotController).placement, ebsSnapshotController);
      } else {
        assumeApi(this, 'snapshot.storage.k8s.io');
      }
      if (isEnabled(storageClass)) addStorageClass(this, storageClass?.parameters);
      if (isEnabled(props.snapshotClass)) addSnapshotClass(this);
    });
  }
}
