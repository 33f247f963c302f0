import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkIngressKeys, deepMerge, isEnabled, resolvePlacement, Unit } from '../../addon';
import { checkEtcdBackup, EtcdBackup } from '../../components/etcd-backup/etcd-backup';
import { SnapshotController } from '../../components/snapshot-controller/snapshot-controller';
import { CURRENT_VELERO } from '../../components/velero/chart';
import { NODE_AGENT_CONFIG, nodeAgentValues } from '../../components/velero/values';
import { Velero } from '../../components/velero/velero';
import { checkBackend, checkEksBackend, DR_NAMESPACE, eksBackend, useBackend } from './backend';
import type { DisasterRecoveryConfig, DisasterRecoveryModuleProps } from './props';
import { dailySchedules, schedulesOf } from './schedules';

/** Velero with two schedules that back up the whole cluster, and snapshots of etcd. */
export class DisasterRecoveryModule extends Addon {
  static readonly rules: AddonRules<DisasterRecoveryConfig, 'dr'> = {
    key: 'dr',
    schema: 'DisasterRecoveryModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 80 },
    check({ type, velero, etcdBackup = {}, overrides }, report) {
      if (type === 'none') {
        if ((etcdBackup.type ?? 'none') === 'none') return;
        report.at('etcdBackup').warn("has no effect while the module's type is none", 'change that type, or remove it');
        return;
      }
      checkEtcdBackup(etcdBackup, report.at('etcdBackup'));
      checkIngressKeys(overrides?.ingresses, [], report.at('overrides', 'ingresses'));
      if (type === 'eks') checkEksBackend(velero ?? {}, report.at('velero'));
      else if (velero) checkBackend(velero, report.at('velero'));
      else report.at('velero').error('is required when type is on-premises', 'add velero: {}');
    },
  };

  constructor(scope: Construct, id: string, props: DisasterRecoveryModuleProps) {
    super(scope, id);
    this.assemble(DisasterRecoveryModule.rules, props, ({ common, report }) => {
      const { type, velero } = props;
      if (type === 'none' || !velero) return;
      const { schedules = {}, snapshotController } = velero;
      const placement = resolvePlacement(velero.overrides, props.overrides, common);
      if (props.etcdBackup) new EtcdBackup(this, props.etcdBackup, report.at('etcdBackup'));
      const { location, values, after, serviceAccount } =
        type === 'eks' && velero.eks
          ? eksBackend(velero.eks)
          : useBackend(this, velero, props.overrides, report.at('velero'));
      const nodeAgent = isEnabled(velero.nodeAgent);
      new Velero(this, {
        nodeAgent,
        line: CURRENT_VELERO,
        namespace: DR_NAMESPACE,
        location,
        serviceAccount,
        placement,
        values: deepMerge(values, nodeAgent ? nodeAgentValues(velero.nodeAgent?.prepareQueueLength ?? 0) : undefined, {
          configuration: { features: 'EnableCSI' },
        }),
        alsoRenders: { ConfigMap: [`velero-${NODE_AGENT_CONFIG}`], VolumeSnapshotLocation: ['default'] },
        aliases: [{ kind: 'ConfigMap', name: `velero-${NODE_AGENT_CONFIG}`, kfdName: NODE_AGENT_CONFIG }],
        after: [...after, 'snapshot-controller'],
        overrides: velero,
        dailySchedules: dailySchedules(schedules),
      });
      if (snapshotController?.install) new SnapshotController(this, placement, snapshotController);
      if (schedules.install === false) return;
      new Unit(this, 'velero-schedules').add(...schedulesOf(schedules));
      if (!nodeAgent && schedules.definitions?.full?.snapshotMoveData) {
        report
          .at('velero', 'nodeAgent', 'enabled')
          .error('is false, but snapshotMoveData needs the node agent', 'remove one of them');
      }
      if (location.accessMode === 'ReadOnly') {
        report
          .at('velero', 'schedules')
          .warn('will fail at every run, since the bucket is read-only', 'set install to false');
      }
    });
  }
}
