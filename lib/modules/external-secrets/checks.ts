import type { Construct } from 'constructs';
import {
  addCheck,
  checkAzureIdentity,
  describeObject,
  didYouMean,
  FORMATS,
  type Reporter,
  storeNamedBy,
} from '../../addon';
import { storeUnitName } from '../../components/external-secrets/stores';
import type { ExternalSecretsConfig } from './props';

export function checkStores({ stores = {} }: ExternalSecretsConfig, report: Reporter): void {
  for (const [name, store] of Object.entries(stores)) {
    const field = report.at('stores', name);
    if (![name, storeUnitName(name)].every(FORMATS['dns-label'].test)) {
      field.error('must have a name of at most 50 lower-case letters, digits and inner dashes');
    }
    if (store.type === 'azure') checkAzureIdentity(store.credentials, field.at('credentials'));
  }
}

/** Warns of each store that is named and not in the tree. It is no error, since a chart of the user's may bring it. */
export function checkStoreNames(scope: Construct, report: Reporter): void {
  addCheck(scope, (entries) => {
    const objects = entries.map(({ object }) => object);
    const known = objects.filter(({ kind }) => kind === 'ClusterSecretStore').map(({ metadata }) => metadata.name);
    const readers = new Map(objects.map((object) => [storeNamedBy(object), object]));
    for (const [store, reader] of readers) {
      if (store === undefined || known.includes(store)) continue;
      report.warn(
        `has no store "${store}", which ${describeObject(reader)} names`,
        didYouMean(store, known) ?? 'add it',
      );
    }
  });
}
