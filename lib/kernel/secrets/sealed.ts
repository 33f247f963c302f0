import { join } from 'node:path';
import type { Construct } from 'constructs';
import { stringAt } from '../../base/json';
import { displayPath } from '../../base/user-files';
import { ChartState } from '../chart-state';
import { environmentOf } from '../environment';
import { apiOf } from '../kubernetes';
import type { Entry } from '../model';
import { ensureNamespace, NAMESPACES_UNIT } from '../namespaces';
import { clusterSoFar, defineRegistry } from '../registry';
import { sharedUnit } from '../shared-units';
import { misfitOf, readSealedFolder, reportAtFile, type SecretFile, secretFileStem, secretId } from './folder';
import { secretsOf } from './registries';
import { SECRETS_UNIT } from './secrets';

const SEALED_FILES = defineRegistry<SecretFile>('flotilla/sealed-files');

/** Puts every sealed file of a cluster into its unit `secrets`, unopened. */
export function addSealedSecrets(chart: Construct): void {
  const state = ChartState.of(chart);
  if (!state.treeApp) return;
  for (const file of readSealedFolder(
    join(state.treeApp.sealed, chart.node.id),
    environmentOf(chart).report,
  ).values()) {
    const { metadata } = file.secret;
    SEALED_FILES.add(chart, file);
    // Kept, since a release that has left the tree may still run, and a generated password exists nowhere else.
    const unit = sharedUnit(chart, SECRETS_UNIT, { keep: true, after: [NAMESPACES_UNIT] });
    unit.info.sopsFiles.set(`${secretFileStem(metadata)}.sops.yaml`, file.text);
    // We create the namespace, because a user's unit that created it might itself wait for this Secret.
    ensureNamespace(chart, metadata.namespace ?? 'default');
  }
}

/** Reports a sealed Secret that has a second owner, or is not what its consumers read. */
export function checkSealedSecrets(chart: Construct, entries: readonly Entry[]): void {
  const files = clusterSoFar(chart).all(SEALED_FILES);
  const sealed = new Map(files.map((file) => [file.id, file]));
  if (sealed.size === 0) return;
  const { report } = environmentOf(chart);
  for (const { object, unit } of entries) {
    if (!['/Secret', 'external-secrets.io/ExternalSecret'].includes(apiOf(object))) continue;
    const name = stringAt(object, 'spec', 'target', 'name') ?? object.metadata.name;
    const file = sealed.get(secretId({ ...object.metadata, name }));
    if (file) {
      const message = `Secret ${file.id} is also made by the ${object.kind} in unit ${unit.name}`;
      reportAtFile(file.path, report, message, 'remove one of them');
    }
  }
  const required = secretsOf(chart);
  for (const { id, path, secret } of sealed.values()) {
    const record = required.get(id);
    const misfit = record && misfitOf(secret, record);
    if (misfit) {
      const [message, fix] = [`Secret ${id} ${misfit}`, 'correct the Secret, and run flotilla secrets seal'];
      report.forward({ severity: 'warning', source: displayPath(path), message, fix });
    }
  }
}
