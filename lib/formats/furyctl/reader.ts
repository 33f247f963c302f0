import { dirname, resolve } from 'node:path';
import type { Locator, Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, mapAt, stringAt } from '../../base/json';
import type { YamlDocument } from '../../base/yaml/reader';
import type { ClusterChartProps } from '../../cluster/props';
import { validateProps } from '../../kernel/validation';
import { type ClusterInput, kindOf, toClusterName } from '../input-format';
import { withKfdConventions } from './conventions';
import { type DynamicContext, expand, lookUp } from './dynamic-values';
import { isFuryctlKind, KINDS } from './kinds';
import { OtherSections } from './other-sections';
import type { FuryctlOutline } from './outline';
import { resolveStrings } from './strings';

/** The cluster of one document. It is given even after an error, so that its props are checked in the same run. */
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
  const inDistribution: Locator = (path) =>
    inFile(['spec', ...(path[0] === 'plugins' || path[0] === 'distributionVersion' ? [] : ['distribution']), ...path]);
  const report = reporter(inDistribution);
  const kind = kindOf(document);
  if (!isFuryctlKind(kind)) return undefined;
  checkSections(document.value, kind, reporter(inFile));
  const others = new OtherSections(document.value, { ...context, neverRemote: true }, reporter(inFile));
  const given = withKfdConventions(resolveStrings(propsAsWritten(document.value), context, report), report);
  const own = KINDS[kind].read(given, others, options.awsAccount);
  const locate: Locator = (path) => others.locate(path, own) ?? inDistribution(path);
  return { name, props: others.under(own) as ClusterChartProps, locate };
}

/** `report` is at the top of the file. */
function checkSections(file: JsonValue, kind: FuryctlOutline['kind'], report: Reporter): void {
  const { sections } = KINDS[kind];
  const ofOthers = new Set(Object.values(KINDS).flatMap((other) => other.sections));
  for (const key of Object.keys(mapAt(file, 'spec')).filter((one) => ofOthers.has(one) && !sections.includes(one))) {
    report.at('spec', key).error(`is no field of the kind ${kind}`, 'remove it, or correct the kind');
  }
  const provider = ['spec', 'distribution', 'common', 'provider', 'type'];
  if (kind !== 'EKSCluster' && stringAt(file, ...provider) === 'eks') {
    report.at(...provider).error('"eks" belongs to files of kind EKSCluster', 'remove common.provider');
  }
  if (sections.length === 0) return;
  report.advise(
    'Flotilla creates no machines, networks, IAM roles, DNS zones or buckets: of a furyctl.yaml it takes the distribution and the plugins',
    'make the cluster with furyctl or another tool first',
  );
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
