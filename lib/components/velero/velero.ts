import { Construct } from 'constructs';
import {
  addSizing,
  type ChartFacts,
  deepMerge,
  ensureNamespace,
  type JsonObject,
  type Placement,
  PRIVILEGED_LABELS,
  Release,
  type ReleaseOverrides,
  Unit,
  useImage,
  withoutParts,
} from '../../addon';
import { CURRENT_VELERO, PLUGIN_IMAGES, VELERO_OBJECTS, type VeleroLine, veleroFacts } from './chart';
import { addVeleroMonitors } from './monitors';
import { NODE_AGENT_SIZING, VELERO_SECURITY, VELERO_SIZING } from './sizing';
import { type BackupLocation, veleroValues } from './values';

export interface VeleroOptions {
  readonly line: VeleroLine;
  readonly namespace: string;
  readonly location: BackupLocation;
  readonly placement: Placement;
  /** @default - the chart's own */
  readonly serviceAccount?: string;
  /** @default true */
  readonly nodeAgent?: boolean;
  /** The credentials, and whatever else the owner sets. */
  readonly values: JsonObject;
  /** What those values make the chart render. */
  readonly alsoRenders?: ChartFacts['renders'];
  readonly aliases?: ChartFacts['aliases'];
  readonly valuesFrom?: readonly JsonObject[];
  readonly naming?: { readonly releaseName?: string };
  /** The unit of the store, when that is in the cluster. */
  readonly after?: readonly string[];
  readonly overrides?: ReleaseOverrides;
  /** The Schedules that run at least once a day, and so are overdue after one. */
  readonly dailySchedules?: readonly string[];
}

/** Velero with its node agent and one place for backups. */
export class Velero extends Construct {
  constructor(scope: Construct, options: VeleroOptions) {
    super(scope, 'velero');
    addSizing(
      this,
      VELERO_SIZING,
      ...(options.line === CURRENT_VELERO ? [VELERO_SECURITY] : []),
      ...(options.nodeAgent === false ? [] : [NODE_AGENT_SIZING]),
    );
    const { line, namespace, location, placement, valuesFrom, serviceAccount, nodeAgent = true } = options;
    ensureNamespace(this, namespace, nodeAgent ? { labels: PRIVILEGED_LABELS } : {});
    const plugin = useImage(this, `docker.io/velero/${PLUGIN_IMAGES[location.provider]}:${line.pluginVersion}`);
    const unit = new Unit(this, 'velero', { after: options.after });
    const configMaps = [
      ...(line === CURRENT_VELERO ? ['velero-repo-maintenance'] : []),
      ...(options.alsoRenders?.ConfigMap ?? []),
    ];
    const facts = {
      ...veleroFacts(line),
      renders: {
        ...VELERO_OBJECTS,
        ...options.alsoRenders,
        ConfigMap: configMaps,
        ...(serviceAccount && { ServiceAccount: [serviceAccount] }),
      },
      aliases: options.aliases,
    };
    new Release(unit, 'velero', {
      ...withoutParts(facts, nodeAgent ? [] : [{ objects: /node-agent/ }]),
      ...options.naming,
      namespace,
      chart: line.chart,
      values: deepMerge(
        veleroValues(line, location, plugin.reference, placement, nodeAgent),
        serviceAccount ? { serviceAccount: { server: { name: serviceAccount } } } : undefined,
        options.values,
      ),
      overrides: options.overrides,
      spec: valuesFrom && { valuesFrom },
    });
    const { provider, bucket, prefix, config } = location;
    unit.guard(
      'backup location',
      [provider, config?.s3Url ?? config?.storageAccount, bucket, prefix].filter(Boolean).join(' '),
      'Backups are not copied: Velero forgets those in the old place, and no longer expires them. Keep that place until they are too old to matter.',
    );
    addVeleroMonitors(this, namespace, options.dailySchedules);
  }
}
