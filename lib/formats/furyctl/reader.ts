import { dirname, resolve } from 'node:path';
import type { Locator, Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, mapAt, stringAt } from '../../base/json';
import type { YamlDocument } from '../../base/yaml/reader';
import type { ClusterChartProps } from '../../cluster/props';
import { validateProps } from '../../kernel/validation';
import { type ClusterInput, toClusterName } from '../input-format';
import { withKfdConventions } from './conventions';
import { type DynamicContext, expand, lookUp } from './dynamic-values';
import { resolveStrings } from './strings';

/** The cluster of one KFDDistribution. It is given even after an error, so that its props are checked in the same run. */
export function readFuryctlDocument(
  document: YamlDocument,
  options: Omit<DynamicContext, 'folder'>,
  parent: Reporter,
): ClusterInput | undefined {
  const reporter = (locate: Locator): Reporter => parent.locatedBy(locate);
  const context = { ...options, folder: dirname(resolve(document.file)) };
  const atName = reporter(document.locator({ base: ['metadata', 'name'] }));
  const written = stringAt(document.value, 'metadata', 'name');
  const expanded = written && expand(written, (reference) => lookUp(reference, context, atName));
  const name = expanded ? toClusterName(expanded, atName) : undefined;

  const inFile = document.locator({ cluster: name });
  validateProps('FuryctlOutline', document.value, reporter(inFile));
  if (name === undefined) return undefined;
  const locate: Locator = (path) =>
    inFile(['spec', ...(path[0] === 'plugins' || path[0] === 'distributionVersion' ? [] : ['distribution']), ...path]);
  const report = reporter(locate);
  if (stringAt(document.value, 'spec', 'distribution', 'common', 'provider', 'type') === 'eks') {
    report
      .at('common', 'provider', 'type')
      .error('"eks" belongs to files of kind EKSCluster', 'remove common.provider');
  }
  const props = withKfdConventions(resolveStrings(propsAsWritten(document.value), context, report), report);
  return { name, props: props as ClusterChartProps, locate };
}

/** The part of a file that has an effect. The rest is never expanded: `kubeconfig` mostly names an unset variable. */
export function propsAsWritten(file: JsonValue): JsonObject {
  const { common, modules, customPatches, customResources } = mapAt(file, 'spec', 'distribution');
  const { helm, kustomize } = mapAt(file, 'spec', 'plugins');
  return {
    distributionVersion: stringAt(file, 'spec', 'distributionVersion'),
    common: isJsonObject(common) ? { ...common, provider: undefined, relativeVendorPath: undefined } : undefined,
    modules: isJsonObject(modules) ? modules : undefined,
    customPatches,
    customResources,
    plugins: { helm, kustomize },
  };
}
