import { resolve } from 'node:path';
import { type FieldPath, type Reporter, SILENT } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, stringAt } from '../../base/json';
import { conceal, isToken, originsIn } from '../../base/secret-text';
import { parseYaml } from '../../base/yaml/reader';
import { UNSET_SECRET } from '../../kernel/secrets/secrets';
import { PROPS_SCHEMAS } from '../../kernel/validation';
import { splitFileSource } from '../../patches/generators';
import { isInlinePatch } from '../../patches/inline-patch';
import { type DynamicContext, expand, isPrivate, lookUp, partsOf, referencesIn } from './dynamic-values';

const PATH_FIELD =
  /^(customPatches\.(patches\.\d+\.path|\w+Generator\.\d+\.envs\.\d+)|customResources\.\d+|plugins\.(kustomize\.\d+\.folder|helm\.releases\.\d+\.values\.\d+))$/;
const FILE_SOURCE_FIELD = /^customPatches\.\w+Generator\.\d+\.files\.\d+$/;
const MERGE_PATCH_FIELD = /^customPatches\.patchesStrategicMerge\.\d+$/;
const CHART_FIELD = /^plugins\.helm\.releases\.\d+\.chart$/;
const PATCH_FIELD = /^customPatches\.(patchesStrategicMerge\.\d+|patches\.\d+\.patch)$/;
const YAML_FIELD = new RegExp(
  `${PATCH_FIELD.source}|^modules\\.(logging\\.customOutputs\\.\\w+|auth\\.pomerium\\.policy)$`,
);
const FREE_TEXT_FIELD =
  /^(customPatches\.configMapGenerator\.\d+\.literals\.\d+|plugins\.helm\.releases\.\d+\.set\.\d+\.value|.*(\.a|A)nnotations\..+)$/;

/** Props with their `{scheme://}` references expanded, and their paths taken from the file's folder. */
export function resolveStrings(props: JsonObject, context: DynamicContext, report: Reporter): JsonObject {
  const visit = (value: JsonValue | undefined, path: FieldPath): JsonValue | undefined => {
    if (typeof value === 'string') return resolveString(value, path, context, report);
    if (Array.isArray(value)) return value.map((item: JsonValue, index) => visit(item, [...path, index]) ?? null);
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    const [key = '', item] = entries[0] ?? [];
    if (entries.length === 1 && item === null && key.includes('://') && referencesIn(`{${key}}`).length > 0) {
      report.at(...path).error('is a {...} reference without quotes, which YAML reads as a map', 'put it in quotes');
      return UNSET_SECRET;
    }
    return Object.fromEntries(entries.map(([name, child]) => [name, visit(child, [...path, name])]));
  };
  return visit(props, []) as JsonObject;
}

function resolveString(text: string, path: FieldPath, context: DynamicContext, root: Reporter): string {
  const field = path.join('.');
  const references = text.includes('://') ? referencesIn(text) : [];
  if (references.length === 0) return anchored(text, field, context.folder) ?? text;

  const report = root.at(...path);
  const standIn = context.withoutSecrets ? UNSET_SECRET : undefined;
  const secret = PROPS_SCHEMAS.isSecret(PROPS_SCHEMAS.named('ClusterChartProps'), path);
  const spelt = expand(text, (reference) => lookUp(reference, context, SILENT));
  const file = spelt === undefined ? undefined : anchored(spelt, field, context.folder);
  if (file !== undefined) return file;
  if (secret) return expand(text, (reference) => lookUp(reference, context, report, standIn)) ?? text;

  const conceals = isFreeForm(path) && !(spelt !== undefined && isSecretPatch(field, spelt, text));
  const expanded = expand(text, (reference) => {
    if (reference.scheme === 'path') {
      report.error(
        "takes no file, so {path://} would write this machine's path into the tree",
        'use {file://} for content',
      );
    }
    if (!conceals || !isPrivate(reference, context)) return lookUp(reference, context, report);
    const value = lookUp(reference, context, report, standIn);
    return value === undefined ? undefined : conceal(value, reference.target);
  });
  if (expanded !== undefined && YAML_FIELD.test(field) && isToken(expanded.trim())) {
    const [origin] = originsIn(expanded);
    report.error(
      `comes whole from ${origin}, which counts as secret, and would be committed`,
      `write the YAML here, with a reference for each secret value; if it holds no secret, pass --public ${origin}`,
    );
  }
  return expanded ?? text;
}

/** Whether we copy a field's text without knowing what it means. */
export function isFreeForm(path: FieldPath): boolean {
  const schemas = PROPS_SCHEMAS.at(PROPS_SCHEMAS.named('ClusterChartProps'), path);
  const isOpen = schemas.every((one) => PROPS_SCHEMAS.forms(one).some(({ type }) => !type));
  return isOpen || YAML_FIELD.test(path.join('.')) || FREE_TEXT_FIELD.test(path.join('.'));
}

/** A patch to a Secret that comes whole from a file. Its data never reaches the tree. */
function isSecretPatch(field: string, spelt: string, written: string): boolean {
  if (!PATCH_FIELD.test(field) || partsOf(written.trim()).filter(Boolean).length > 1) return false;
  const documents = parseYaml(spelt, field, SILENT);
  return documents?.every(({ value }) => stringAt(value, 'kind') === 'Secret') ?? false;
}

/** The value with its path made absolute, when the field holds one. furyctl does so to any "./", even in a password. */
export function anchored(text: string, field: string, folder: string): string | undefined {
  if (field.startsWith('modules.')) return undefined;
  if (FILE_SOURCE_FIELD.test(field)) {
    const { key, path } = splitFileSource(text);
    return (key === undefined ? '' : `${key}=`) + resolve(folder, path);
  }
  const isPath =
    PATH_FIELD.test(field) ||
    (MERGE_PATCH_FIELD.test(field) && !isInlinePatch(text)) ||
    (CHART_FIELD.test(field) && /^\.{0,2}\//.test(text));
  if (!isPath) return undefined;
  return text === '' || text.includes('://') ? text : resolve(folder, text);
}
