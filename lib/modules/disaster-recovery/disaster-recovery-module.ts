import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkIngressKeys, deepMerge, isEnabled, resolvePlacement, Unit } from '../../addon';
import { SnapshotController } from '../../components/snapshot-controller/snapshot-controller';
import { CURRENT_VELERO } from '../../components/velero/chart';
import { NODE_AGENT_CONFIG, nodeAgentValues } from '../../components/velero/values';
import { Velero } from '../../components/velero/velero';
import { checkBackend, DR_NAMESPACE, useBackend } from './backend';
import type { DisasterRecoveryConfig, DisasterRecoveryModuleProps } from './props';
import { dailySchedules, schedulesOf } from './schedules';

/** Velero with two schedules that back up the whole cluster. */
export class DisasterRecoveryModule extends Addon {
  static readonly rules: AddonRules<DisasterRecoveryConfig, 'dr'> = {
    key: 'dr',
    schema: 'DisasterRecoveryModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 80 },
    check({ type, velero, overrides }, report) {
      if (type === 'none') return;
      checkIngressKeys(overrides?.ingresses, [], report.at('overrides', 'ingresses'));
      if (velero) checkBackend(velero, report.at('velero'));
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
      const { location, values, after } = useBackend(this, velero, props.overrides, report.at('velero'));
      const nodeAgent = isEnabled(velero.nodeAgent);
      new Velero(this, {
        nodeAgent,
        line: CURRENT_VELERO,
        namespace: DR_NAMESPACE,
        location,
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
