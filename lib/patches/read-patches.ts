import type { Reporter } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, stringAt } from '../base/json';
import { displayPath, readText } from '../base/user-files';
import { parseYaml } from '../base/yaml/reader';
import { isInlinePatch } from './inline-patch';
import { type JsonPatchOperation, toJsonPatch } from './json-patch';
import { PatchError, reportingPatchErrors } from './patch-error';
import type { CustomPatchesConfig, PatchEntry } from './props';
import type { StrategicMergeOptions } from './strategic-merge';
import { type PatchTarget, targetMatcher } from './target';

export type PatchBody = JsonObject | readonly JsonPatchOperation[];

/** One well-formed patch. With no target it is a merge patch that names its object. */
export interface Patch {
  readonly body: PatchBody;
  readonly target?: PatchTarget;
  readonly options?: StrategicMergeOptions;
  /** Its target fits several objects, or may turn out to fit none. */
  readonly wide?: boolean;
  readonly report: Reporter;
}

/** The sound patches of a config, in the order in which they apply. The others are reported. */
export function readPatches(
  { patchesStrategicMerge = [], patches = [] }: CustomPatchesConfig,
  root: Reporter,
): Patch[] {
  return [
    ...patchesStrategicMerge.flatMap((patch, index) => {
      const entry = typeof patch === 'string' && !isInlinePatch(patch) ? { path: patch } : { patch };
      return readEntry(entry, root.at('patchesStrategicMerge', index));
    }),
    ...patches.flatMap((entry, index) => readEntry(entry, root.at('patches', index))),
  ];
}

function readEntry(entry: PatchEntry, report: Reporter): Patch[] {
  const { target, options } = entry;
  const documents = documentsOf(entry, report);
  if (documents?.length === 0) report.error('holds no patch', 'remove it');
  return (documents ?? []).flatMap(
    (document) =>
      reportingPatchErrors(report, () => ({ body: bodyOf(document, target), target, options, report })) ?? [],
  );
}

function documentsOf({ patch, path }: PatchEntry, report: Reporter): JsonValue[] | undefined {
  if ((patch === undefined) === (path === undefined)) {
    report.error('needs either patch or path, and not both');
    return undefined;
  }
  if (typeof patch === 'object') return [patch];
  const text = path === undefined ? patch : readText(path, report);
  const inEntry = report.into(({ severity, source, message, fix }) =>
    report.forward({ severity, message: `${source}: ${message}`, fix, ...report.locate() }),
  );
  const name = path === undefined ? 'the patch' : displayPath(path);
  return text === undefined ? undefined : parseYaml(text, name, inEntry)?.map(({ value }) => value);
}

function bodyOf(document: JsonValue, target: PatchTarget | undefined): PatchBody {
  if (target) targetMatcher(target);
  if (Array.isArray(document)) {
    if (!target) throw new PatchError('a JSON patch needs a target', 'list it under patches, with a target');
    return toJsonPatch(document);
  }
  if (!isJsonObject(document)) throw new PatchError('a patch must be a map or a list of operations');
  const named = [['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => stringAt(document, ...path));
  if (!target && !named) throw new PatchError('a patch with no target needs apiVersion, kind and metadata.name');
  return document;
}
