import {
  type FieldPath,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  parseYaml,
  type Reporter,
  SILENT,
  valueAt,
} from '../../addon';
import { toData } from './data';
import { FleetOnlyError } from './functions';
import { writeAsGo } from './go-yaml';
import { TemplateError } from './limits';
import { parseTemplate } from './parse';
import { runTemplate } from './run';

const NOT_YAML = 'gives text that is not YAML once it is filled in';
const QUOTE_FIX = 'pass text that holds ": " or " #" through quote, and a list or a map through toJson';

/** The values with every `${ }` filled in, or `undefined` after reporting at the value that is at fault. */
export function renderValues(
  values: JsonObject,
  context: JsonObject,
  reportAt: (path: FieldPath) => Reporter,
): JsonObject | undefined {
  const { text, places } = writeAsGo(values);
  const outcome = evaluate(text, context);
  if (!(outcome instanceof TemplateError)) {
    if (outcome === null || isJsonObject(outcome)) return outcome ?? {};
  }
  const error = outcome instanceof TemplateError ? outcome : new TemplateError(NOT_YAML, QUOTE_FIX);
  const breaksAlone = ({ path }: { path: FieldPath }): boolean => {
    const value = valueAt(values, ...path);
    if (typeof value !== 'string' || !value.includes('${')) return false;
    const alone = evaluate(writeAsGo({ value }).text, context);
    return alone instanceof TemplateError && alone.offset === undefined;
  };
  const { offset: at } = error;
  const place = at === undefined ? places.find(breaksAlone) : places.findLast(({ offset }) => offset <= at);
  reportAt(place?.path ?? []).error(error.message, error.fix);
  return undefined;
}

/** The data that a template's text stands for, or `undefined` after reporting why not. */
export function renderText(text: string, context: JsonObject, report: Reporter): JsonValue | undefined {
  const outcome = evaluate(text, context);
  if (!(outcome instanceof TemplateError)) return outcome;
  report.error(outcome.message, outcome.fix);
  return undefined;
}

/** Whether values or texts call a function that only Rancher Fleet has. */
export function needsFleet(values: JsonObject, texts: readonly string[]): boolean {
  return [writeAsGo(values).text, ...texts].some((text) => {
    try {
      parseTemplate(text);
      return false;
    } catch (error) {
      if (error instanceof TemplateError) return error instanceof FleetOnlyError;
      throw error;
    }
  });
}

function evaluate(text: string, context: JsonObject): JsonValue | TemplateError {
  try {
    const output = runTemplate(parseTemplate(text), toData(context));
    const documents = parseYaml(output, '', SILENT, { yaml11Booleans: true, duplicateKeys: 'allowed' });
    return documents ? (documents[0]?.value ?? null) : new TemplateError(NOT_YAML, QUOTE_FIX);
  } catch (error) {
    if (error instanceof TemplateError) return error;
    throw error;
  }
}
