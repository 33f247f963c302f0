import { readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type FieldPath, isError, type Reporter } from '../base/diagnostics';
import { deepMerge, type JsonObject, stringAt, valueAt } from '../base/json';
import { byKey, compare } from '../base/sorting';
import { didYouMean, isSlipFor } from '../base/suggest';
import { displayPath } from '../base/user-files';
import { readYamlFile, type YamlDocument } from '../base/yaml/reader';
import { FURYCTL_FORMAT } from './furyctl/format';
import type { ClusterInput, InputFormat, InputOptions } from './input-format';
import { KURATOR_FORMAT } from './kurator/format';
import { RANCHER_FORMAT } from './rancher/format';

/** In the order in which they are read: a format sees the clusters of those before it. */
const FORMATS: readonly InputFormat[] = [FURYCTL_FORMAT, KURATOR_FORMAT, RANCHER_FORMAT];

/** The clusters that files and folders describe, sorted by name. Those with a reported error may be missing. */
export async function readInputs(
  given: readonly string[],
  options: InputOptions,
  report: Reporter,
): Promise<ClusterInput[]> {
  const paths = given.map((path) => FORMATS.flatMap((format) => format.folderOf?.(path) ?? [])[0] ?? path);
  const folders = [...new Set(paths.filter(isFolder))];
  const names = FORMATS.flatMap((format) => format.fileNames ?? []);
  const files = paths.flatMap((path) => (folders.includes(path) ? filesNamed(names, path) : [path]));
  const documents = [...new Set(files.map((file) => resolve(file)))].flatMap((file) => readDocuments(file, report));
  const parts = new Map<string, ClusterInput[]>();
  let hasFailed = false;
  const watched = report.into((diagnostic) => {
    hasFailed ||= isError(diagnostic);
    report.forward(diagnostic);
  });
  for (const format of FORMATS) {
    const sources = { documents: documents.filter(format.claims), files, folders, clusterNames: [...parts.keys()] };
    for (const part of await format.read(sources, options, watched)) {
      parts.set(part.name, [...(parts.get(part.name) ?? []), part]);
    }
  }
  if (documents.length === 0 && parts.size === 0 && !hasFailed) {
    for (const folder of folders) report.error(`${displayPath(folder)} holds no ${names.join(' or ')}, and no bundle`);
  }
  return [...parts].sort(byKey).map(([name, own]) => joinParts(name, own));
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file names the cause.
    return false;
  }
}

function filesNamed(names: readonly string[], folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => compare(a.name, b.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesNamed(names, path);
      return names.includes(entry.name) ? [path] : [];
    });
}

/**
 * A document that no format reads is an error, unless its file has one that is read and its kind is not a likely typo.
 */
function readDocuments(file: string, report: Reporter): YamlDocument[] {
  const documents = readYamlFile(file, report, { yaml11Booleans: isReadByKubectl });
  const claimed = documents?.filter((document) => FORMATS.some((format) => format.claims(document))) ?? [];
  const kinds = FORMATS.flatMap((format) => format.kinds);
  if (documents?.length === 0) report.error(`${displayPath(file)} is empty`);
  for (const document of documents?.filter((one) => !claimed.includes(one)) ?? []) {
    const kind = stringAt(document.value, 'kind');
    const isNamesake = kind !== undefined && kinds.includes(kind);
    const typed = kind?.normalize('NFKC') ?? '';
    const isSlip = !isNamesake && kinds.some((known) => isSlipFor(typed, known));
    const found = kind === undefined ? 'is missing' : `"${kind}" is not read`;
    report.forward({
      severity: claimed.length > 0 && !isSlip ? 'warning' : 'error',
      message: isNamesake
        ? `${found} with this apiVersion`
        : `${found}; the kinds that are read are ${kinds.join(', ')}`,
      fix: isNamesake ? undefined : didYouMean(typed, kinds),
      ...document.locator()(['kind']),
    });
  }
  return claimed;
}

function isReadByKubectl(kind: unknown): boolean {
  return !FURYCTL_FORMAT.kinds.some((own) => own === kind);
}

function joinParts(name: string, parts: readonly ClusterInput[]): ClusterInput {
  if (parts.length === 1 && parts[0]) return parts[0];
  const depthIn = ({ props }: ClusterInput, path: FieldPath): number =>
    path.findLastIndex((_, index) => valueAt(props, ...path.slice(0, index + 1)) !== undefined);
  return {
    name,
    props: deepMerge(...parts.map(({ props }) => props as JsonObject)),
    locate: (path) =>
      parts.reduce((best, part) => (depthIn(part, path) > depthIn(best, path) ? part : best)).locate(path),
  };
}
