import { resolve } from 'node:path';
import type { FieldPath, Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue } from '../../base/json';
import { UNSET_SECRET } from '../../kernel/secrets/secrets';
import { PROPS_SCHEMAS } from '../../kernel/validation';
import { splitFileSource } from '../../patches/generators';
import { isInlinePatch } from '../../patches/inline-patch';
import { type DynamicContext, expand, referencesIn } from './dynamic-values';

const PATH_FIELD =
  /^(customPatches\.(patches\.\d+\.path|\w+Generator\.\d+\.envs\.\d+)|customResources\.\d+|plugins\.(kustomize\.\d+\.folder|helm\.releases\.\d+\.values\.\d+))$/;
const FILE_SOURCE_FIELD = /^customPatches\.\w+Generator\.\d+\.files\.\d+$/;
const MERGE_PATCH_FIELD = /^customPatches\.patchesStrategicMerge\.\d+$/;
const CHART_FIELD = /^plugins\.helm\.releases\.\d+\.chart$/;
/** Strings that are copied into the tree with no meaning to us, as is all that the schema leaves open. */
const FREE_TEXT_FIELD =
  /^(customPatches\.(patchesStrategicMerge\.\d+|patches\.\d+\.patch|configMapGenerator\.\d+\.literals\.\d+)|plugins\.helm\.releases\.\d+\.set\.\d+\.value|modules\.(logging\.customOutputs\.\w+|auth\.pomerium\.policy))$/;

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
  const schema = PROPS_SCHEMAS.named('ClusterChartProps');
  const secret = PROPS_SCHEMAS.isSecret(schema, path);
  const expanded = expand(text, context, report, secret && context.withoutSecrets ? UNSET_SECRET : undefined);
  if (expanded === undefined) return text;
  const file = anchored(expanded, field, context.folder);
  if (file !== undefined || secret) return file ?? expanded;

  const open = PROPS_SCHEMAS.at(schema, path).every((one) => PROPS_SCHEMAS.forms(one).some(({ type }) => !type));
  for (const { scheme, target } of references) {
    if (scheme === 'path') {
      report.warn("takes no file, so {path://} writes this machine's path into the tree", 'use {file://} for content');
    } else if ((scheme === 'env' || scheme === 'file') && (open || FREE_TEXT_FIELD.test(field))) {
      const fix = 'if it is a secret, keep it in a Secret and refer to that';
      report.warn(`{${scheme}://${target}} is written into the tree, and will be committed`, fix);
    }
  }
  return expanded;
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
