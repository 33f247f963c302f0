import { Construct } from 'constructs';
import {
  addSizing,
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
import { type FleetPart, kuratorNaming } from '../kurator/fleet-part';
import { CLUSTER_CHART, CLUSTER_FACTS, OPERATOR_CHART, OPERATOR_FACTS, ROOK_NAMESPACE } from './chart';
import { hasStorage } from './disks';
import type { CephStorage } from './props';
import { ROOK_SIZING } from './sizing';
import { chosenSpec, clusterValues, makesClass, operatorValues, routeValues } from './values';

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
  constructor(scope: Construct, storage: CephStorage, { chart = {}, values }: ReleaseOverrides, part: FleetPart) {
    super(scope, 'rook');
    addSizing(this, ROOK_SIZING);
    const namespace = ROOK_NAMESPACE;
    const { common } = environmentOf(this);
    const placement = resolvePlacement(common);
    const routed = routeValues(values);
    // Rook publishes its versions with a "v", and has no chart by the name that Kurator documents.
    const source = { repository: chart.repository, version: chart.version?.replace(/^(?=\d+\.\d+\.\d+$)/, 'v') };
    const name = chart.name === 'rook' ? undefined : chart.name;
    ensureNamespace(this, namespace, { labels: PRIVILEGED_LABELS });

    new Release(new Unit(this, 'rook'), 'rook', {
      ...OPERATOR_FACTS,
      ...kuratorNaming(this, part, namespace, 'rook'),
      namespace,
      chart: OPERATOR_CHART,
      values: operatorValues(placement),
      overrides: { chart: { ...source, name }, values: routed.operator },
    });

    const spec = chosenSpec(storage, values);
    const isUsable = hasStorage(spec);
    const unit = new Unit(this, 'rook-ceph', {
      holdsData: 'every Ceph volume and bucket',
      providesStorage: isUsable && makesClass(routed.cluster, common.storageClass),
    });
    new Release(unit, 'rook-ceph', {
      ...CLUSTER_FACTS,
      ...kuratorNaming(this, part, namespace, 'rook-ceph'),
      namespace,
      chart: CLUSTER_CHART,
      values: clusterValues(storage, mapAt(spec, 'storage'), placement),
      overrides: { chart: source, values: routed.cluster },
      guarded: GUARDED,
      // Rook destroys a pool whose object is deleted, as an uninstall or a shorter list of pools would have it.
      spec: patching(
        mergePatch({ kind: 'Ceph.*' }, { metadata: { annotations: KEEP_ON_UNINSTALL } }),
        ...(isUsable ? [] : [NO_DEFAULT_CLASS]),
      ),
    });
  }
}
