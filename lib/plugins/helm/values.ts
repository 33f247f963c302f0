import type { Construct } from 'constructs';
import {
  deepMerge,
  displayPath,
  guardValuesFile,
  isJsonObject,
  type JsonObject,
  type Reporter,
  readYamlFile,
  stringAt,
} from '../../addon';
import type { HelmReleaseConfig } from './props';
import { applySetValues } from './set-values';

/** A release's values files and `set` entries, merged as helmfile and Helm merge them. */
export function valuesOf(scope: Construct, { values = [], set = [] }: HelmReleaseConfig, report: Reporter): JsonObject {
  const layers = values.flatMap((layer, index) =>
    typeof layer === 'string'
      ? readValuesFile(layer, report.at('values', index)).map((read) => guardValuesFile(scope, layer, read))
      : [layer],
  );
  return applySetValues(deepMerge(...layers), set, report.at('set'));
}

function readValuesFile(path: string, report: Reporter): JsonObject[] {
  if (path.endsWith('.gotmpl')) {
    report.error('is a helmfile template, which is not rendered here', 'give the rendered values as a plain file');
    return [];
  }
  const documents = readYamlFile(path, report, { yaml11Booleans: true, duplicateKeys: 'warning' }) ?? [];
  return documents.flatMap(({ value }) => {
    if (!isJsonObject(value)) report.error(`${displayPath(path)} must hold a map of values`);
    else if (stringAt(value, 'sops', 'mac'))
      report.error(`${displayPath(path)} is encrypted with SOPS`, 'put it into a Secret, and use valuesFrom');
    else return [value];
    return [];
  });
}
