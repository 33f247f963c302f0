import { didYouMean, FORMATS, majorOf, type PodIdentity, type Reporter, type StringMap } from '../../addon';
import { FALLBACK_REGION } from '../../components/object-storage/bucket';
import { CURRENT_VELERO, KURATOR_VELERO, type VeleroLine, type VeleroPlugin } from '../../components/velero/chart';
import { gcpAccountOf } from '../../components/velero/store';
import { type BackupLocation, s3Config } from '../../components/velero/values';
import type { BackupStorageLocation } from './props';

/** The plugins of Velero 1.11 do not load in later ones, and from chart 6 on the current values fit better. */
export function veleroLineOf(version: string | undefined, kuratorVersions: boolean): VeleroLine {
  const major = majorOf(version);
  return (major === undefined ? kuratorVersions : major <= 5) ? KURATOR_VELERO : CURRENT_VELERO;
}

export function pluginOf({ provider }: BackupStorageLocation): VeleroPlugin {
  return provider === 'gcp' || provider === 'azure' ? provider : 'aws';
}

export function checkConfigKeys(location: BackupStorageLocation, line: VeleroLine, report: Reporter): void {
  const { config = {} } = location;
  const plugin = pluginOf(location);
  const accepted = line.configKeys[plugin];
  for (const key of Object.keys(config).filter((one) => accepted && !accepted.includes(one))) {
    report
      .at('config', key)
      .error(
        `is refused by the ${plugin} plugin, which takes ${accepted?.join(', ')}`,
        didYouMean(key, accepted ?? []),
      );
  }
}

export function checkLocation(location: BackupStorageLocation, report: Reporter): void {
  const { provider, endpoint, config = {} } = location;
  const plugin = pluginOf(location);
  if (plugin !== 'aws') {
    for (const field of ['endpoint', 'region'] as const) {
      if (location[field]) report.at(field).warn(`has no effect for ${provider}`, 'remove it');
    }
  } else if (endpoint && !(/^https?:/.test(endpoint) && FORMATS.url.test(endpoint))) {
    report.at('endpoint').error('must be a URL that starts with http:// or https://');
  } else if (provider !== 'aws' && !endpoint && !config.s3Url) {
    report.at('endpoint').error(`is required for ${provider}`, "give the store's URL");
  }
  if (plugin === 'azure' && !config.storageAccount) {
    report
      .at('config', 'storageAccount')
      .error('is required for azure', 'name the storage account that has the container');
  }
}

/** `folder` keeps one cluster's backups from the others' in the shared bucket. */
export function locationOf(
  location: BackupStorageLocation,
  line: VeleroLine,
  folder: string | undefined,
): BackupLocation {
  const { bucket, endpoint, region, config = {} } = location;
  const provider = pluginOf(location);
  const prefix = [location.prefix?.replace(/^\/+|\/+$/g, ''), folder].filter(Boolean).join('/') || undefined;
  if (provider !== 'aws') return { provider, bucket, prefix, config };
  const s3Url = endpoint || config.s3Url;
  const fields = { ...(endpoint && { s3Url: endpoint }), ...(region && { region }) };
  return {
    provider,
    bucket,
    prefix,
    config: { ...(s3Url && s3Config(line, s3Url, FALLBACK_REGION)), ...config, ...fields },
  };
}

/** Adds what the plugins need to know when they have no credentials file. */
export function keylessLocation(location: BackupLocation, identity: PodIdentity): BackupLocation {
  const { provider, config = {} } = location;
  const serviceAccount = gcpAccountOf(identity);
  const added: Record<VeleroPlugin, StringMap> = {
    aws: {},
    gcp: serviceAccount === undefined ? {} : { serviceAccount },
    azure: { storageAccountURI: `https://${config.storageAccount}.blob.core.windows.net`, useAAD: 'true' },
  };
  return { ...location, config: { ...added[provider], ...config } };
}
