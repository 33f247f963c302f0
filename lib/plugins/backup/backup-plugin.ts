import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  chartVersionOf,
  isKeyless,
  isSecretReference,
  podIdentityOf,
  resolvePlacement,
} from '../../addon';
import {
  clusterNameOf,
  keepingItems,
  kuratorNaming,
  overridesOf,
  refuseSecretValues,
  wantsKuratorVersions,
} from '../../components/kurator/fleet-part';
import { CURRENT_VELERO } from '../../components/velero/chart';
import { keylessValues } from '../../components/velero/store';
import { Velero } from '../../components/velero/velero';
import { BACKUP_NAMESPACE, useCredentials } from './credentials';
import { checkConfigKeys, checkLocation, keylessLocation, locationOf, pluginOf, veleroLineOf } from './location';
import type { BackupPart, BackupPluginProps } from './props';

const SECRET_VALUES = {
  'credentials.secretContents': 'give it as storage.credentials',
  'credentials.extraEnvVars': 'name a Secret in credentials.extraSecretRef',
};

/** Velero with its node agent, which backs a member up into its own folder of the fleet's bucket. */
export class BackupPlugin extends Addon {
  static readonly rules: AddonRules<BackupPart, 'backup'> = {
    key: 'backup',
    schema: 'BackupPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 120 },
    check(config, report) {
      const { location, credentials } = config.storage;
      checkLocation(location, report.at('storage', 'location'));
      refuseSecretValues(config.extraArgs, SECRET_VALUES, report.at('extraArgs'));
      const takesKeys = pluginOf(location) === 'aws';
      if (isKeyless(credentials)) return;
      if (config.storage.secretName === undefined) {
        report
          .at('storage', 'secretName')
          .error('is required', 'name the Secret, or give credentials.workloadIdentity');
      }
      if (credentials && !isSecretReference(credentials) && (typeof credentials === 'object') !== takesKeys) {
        const wanted = takesKeys ? 'accessKey and secretKey' : 'the text of the credentials file';
        report.at('storage', 'credentials').error(`must be ${wanted} for ${location.provider}`);
      }
    },
  };

  constructor(scope: Construct, id: string, props: BackupPluginProps) {
    super(scope, id);
    this.assemble(BackupPlugin.rules, props, ({ common, report }) => {
      const line = veleroLineOf(chartVersionOf(this, 'velero') ?? props.chart?.version, wantsKuratorVersions(props));
      checkConfigKeys(props.storage.location, line, report.at('storage', 'location'));
      // Kurator's backups are at the root, and Velero refuses a root that has other folders.
      const location = locationOf(
        props.storage.location,
        line,
        props.kuratorReleaseNames ? undefined : clusterNameOf(this, props),
      );
      const { credentials, secretName: given = '' } = props.storage;
      const identity = podIdentityOf(credentials, location.provider);
      if (identity && location.provider === 'azure' && line !== CURRENT_VELERO) {
        const fix = `set chart.version to ${CURRENT_VELERO.chart.version}`;
        report
          .at('storage', 'credentials')
          .error("cannot be workload identity with this Velero's plugin for Azure", fix);
      }
      const { secretName = '', made } = isKeyless(credentials)
        ? {}
        : useCredentials(this, location.provider, given, credentials);
      const extraObjects = made && [made.object];
      new Velero(this, {
        line,
        namespace: BACKUP_NAMESPACE,
        location: identity ? keylessLocation(location, identity) : location,
        placement: resolvePlacement(common),
        values: {
          ...(identity ? keylessValues(identity) : { credentials: { useSecret: true, existingSecret: secretName } }),
          configuration: { defaultVolumesToFsBackup: true },
          extraObjects,
        },
        alsoRenders: made && { Secret: [secretName] },
        valuesFrom: made?.valuesFrom,
        naming: kuratorNaming(this, props, BACKUP_NAMESPACE, 'velero'),
        overrides: keepingItems(overridesOf(props), 'extraObjects', extraObjects),
      });
    });
  }
}
