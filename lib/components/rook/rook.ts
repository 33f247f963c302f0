import { Construct } from 'constructs';
import {
  addSizing,
  chartVersionOf,
  ensureNamespace,
  environmentOf,
  KEEP_ON_UNINSTALL,
  mapAt,
  mergePatch,
  PRIVILEGED_LABELS,
  patching,
  Release,
  type ReleaseOverrides,
  resolvePlacement,
  Unit,
} from '../../addon';
import { type FleetPart, type KuratorVersions, kuratorNaming, wantsKuratorVersions } from '../kurator/fleet-part';
import { CURRENT_ROOK, OPERATOR_CHART, ROOK_NAMESPACE } from './chart';
import { CsiDrivers } from './csi-drivers';
import { hasStorage } from './disks';
import { addCephMonitors } from './monitors';
import { isOldRook, KURATOR_ROOK } from './old-chart';
import type { CephStorage } from './props';
import { CSI_OPERATOR_SIZING, ROOK_SIZING } from './sizing';
import { chosenSpec, clusterValues, makesClass, routeValues } from './values';

const GUARDED = {
  'cephClusterSpec.dataDirHostPath': "The monitors' data stays in the old folder, and Ceph does not start without it.",
  'cephClusterSpec.storage':
    'Rook formats the empty disks that are newly chosen. Those that are no longer chosen stay in use until their OSDs are removed by hand.',
};

/** With no disk, every claim that names no class would stay Pending. A value could only say so by replacing the list of pools. */
const NO_DEFAULT_CLASS = mergePatch(
  { kind: 'StorageClass' },
  { metadata: { annotations: { 'storageclass.kubernetes.io/is-default-class': 'false' } } },
);

/** Rook's operator, and the Ceph cluster with its pools and StorageClasses. */
export class Rook extends Construct {
  constructor(
    scope: Construct,
    storage: CephStorage,
    { chart = {}, values }: ReleaseOverrides,
    part: FleetPart & KuratorVersions,
  ) {
    super(scope, 'rook');
    const version = chartVersionOf(this, OPERATOR_CHART.name) ?? chart.version;
    const isOld = version === undefined ? wantsKuratorVersions(part) : isOldRook(version);
    const line = isOld ? KURATOR_ROOK : CURRENT_ROOK;
    addSizing(this, ROOK_SIZING, ...(isOld ? [] : [CSI_OPERATOR_SIZING]));
    const namespace = ROOK_NAMESPACE;
    const { common } = environmentOf(this);
    const placement = resolvePlacement(common);
    const routed = routeValues(values, !isOld);
    // Rook publishes its versions with a "v", and has no chart by the name that Kurator documents.
    const source = { repository: chart.repository, version: version?.replace(/^(?=\d+\.\d+\.\d+$)/, 'v') };
    const name = chart.name === 'rook' ? undefined : chart.name;
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });

    new Release(new Unit(this, 'rook'), 'rook', {
      ...line.operator,
      ...kuratorNaming(this, part, namespace, 'rook'),
      namespace,
      values: line.operatorValues(placement),
      overrides: { chart: { ...source, name }, values: routed.operator },
    });

    const drivers = isOld ? undefined : new CsiDrivers(this, placement, routed.drivers);
    const spec = chosenSpec(storage, values);
    const isUsable = hasStorage(spec);
    const unit = new Unit(this, 'rook-ceph', {
      dependsOn: drivers && [drivers.unit],
      holdsData: 'every Ceph volume and bucket',
      providesStorage: isUsable && makesClass(routed.cluster, common.storageClass),
    });
    new Release(unit, 'rook-ceph', {
      ...line.cluster,
      ...kuratorNaming(this, part, namespace, 'rook-ceph'),
      namespace,
      values: clusterValues(storage, mapAt(spec, 'storage'), placement),
      overrides: { chart: source, values: routed.cluster },
      guarded: GUARDED,
      // Rook destroys a pool whose object is deleted, as an uninstall or a shorter list of pools would have it.
      spec: patching(
        mergePatch({ kind: 'Ceph.*' }, { metadata: { annotations: KEEP_ON_UNINSTALL } }),
        ...(isUsable ? [] : [NO_DEFAULT_CLASS]),
      ),
    });
    addCephMonitors(this);
  }
}
