import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { type FieldPath, formatPath, type Reporter } from '../diagnostics';
import { isJsonObject, type JsonObject, stepsOfPointer, valueAt } from '../json';
import { FORMATS } from './formats';
import { explain, missing, noFormFits, type Problem } from './messages';
import { choicesOf, fitsType, type Schema, type SchemaSet } from './schema';

/**
 * Checks values with Ajv, one definition at a time. Ajv hands every `$ref` and `anyOf` back as an error, so a definition
 * is compiled only when a value reaches it, and a union is judged by the one branch that the user meant.
 */
export class SchemaValidator {
  private readonly compiled = new Map<Schema, ValidateFunction>();
  private readonly ajv = new Ajv({
    allErrors: true,
    verbose: true,
    strict: false,
    strictNumbers: true,
    meta: false,
    validateSchema: false,
    code: { optimize: false },
    formats: Object.fromEntries(Object.entries(FORMATS).map(([name, { test }]) => [name, test])),
  });

  constructor(private readonly schemas: SchemaSet) {
    for (const keyword of ['$ref', 'anyOf']) {
      this.ajv.removeKeyword(keyword).addKeyword({ keyword, code: (context) => context.error() });
    }
  }

  /** Reports every problem of a value, and says whether it had none. */
  validate(schema: Schema, value: unknown, report: Reporter): boolean {
    const problems = this.problems(schema, value, []);
    for (const { path, message, fix, shown, meant } of problems) {
      // A key that resembles no field may be a stray part of the secret.
      if (meant?.length === 0 && this.schemas.isSecret(schema, path)) {
        report
          .at(...path.slice(0, -1))
          .error(`has an ${message}`, 'remove it, or put a value that holds a comma in quotes');
        continue;
      }
      const visible = shown !== undefined && !this.schemas.isSecret(schema, path);
      report.at(...path).error(visible ? `${message}, not ${shown}` : message, fix);
    }
    return problems.length === 0;
  }

  private problems(schema: Schema, value: unknown, path: FieldPath): Problem[] {
    const validate = this.compiled.get(schema) ?? this.ajv.compile(schema);
    this.compiled.set(schema, validate);
    if (validate(value)) return [];
    return onePerCause(
      (validate.errors ?? []).flatMap((error) => {
        const below = pathOf(error.instancePath, value);
        return isAboutAbsentKey(error, below) ? [] : this.follow(error, [...path, ...below]);
      }),
    );
  }

  private follow(error: ErrorObject, path: FieldPath): Problem[] {
    if (error.keyword !== '$ref' && error.keyword !== 'anyOf') return [explain(error, path)];
    const forms = this.schemas.forms(error.parentSchema as Schema);
    const fitting = forms.filter((form) => fitsType(form, error.data));
    if (fitting.length === 0) return [noFormFits(forms, error.data, path)];
    const outcomes = fitting.map((form) => this.problems(form, error.data, path));
    if (outcomes.length === 1 || outcomes.some((problems) => problems.length === 0)) return fewest(outcomes);
    if (isJsonObject(error.data)) return this.problemsOfMeantMap(fitting, error.data, path);
    return fitting.every(choicesOf) ? [noFormFits(forms, error.data, path)] : fewest(outcomes);
  }

  /** The intended branch is the one that a tag such as `type` selects, or else the one that matches the most keys. */
  private problemsOfMeantMap(forms: readonly Schema[], value: JsonObject, path: FieldPath): Problem[] {
    const tagForms = (form: Schema, key: string): Schema[] => this.schemas.forms(form.properties?.[key] ?? {});
    const tag = forms[0]?.required?.find((key) => forms.every((form) => tagForms(form, key).every(choicesOf)));
    let candidates = forms;
    if (tag !== undefined) {
      const given = value[tag];
      const all = forms.flatMap((form) => tagForms(form, tag));
      if (given === undefined) return [missing([...path, tag], { enum: all.flatMap((one) => choicesOf(one) ?? []) })];
      candidates = forms.filter((form) => tagForms(form, tag).some((one) => choicesOf(one)?.includes(given)));
      if (candidates.length === 0) return [noFormFits(all, given, [...path, tag])];
    }
    const known = (form: Schema): number =>
      Object.keys(form.properties ?? {}).filter((key) => value[key] !== undefined).length;
    const most = Math.max(...candidates.map(known));
    if (most === 0) return [noFormFits(forms, value, path)];
    return fewest(candidates.filter((form) => known(form) === most).map((form) => this.problems(form, value, path)));
  }
}

function fewest(outcomes: readonly Problem[][]): Problem[] {
  return outcomes.reduce((best, next) => (next.length < best.length ? next : best));
}

function pathOf(pointer: string, root: unknown): FieldPath {
  const path: (string | number)[] = [];
  for (const key of stepsOfPointer(pointer)) {
    path.push(Array.isArray(valueAt(root, ...path)) ? Number(key) : key);
  }
  return path;
}

function isAboutAbsentKey(error: ErrorObject, path: FieldPath): boolean {
  if (error.keyword !== 'additionalProperties') return error.data === undefined && typeof path.at(-1) === 'string';
  return valueAt(error.data, error.params.additionalProperty) === undefined;
}

/** Keeps a field's first problem, and drops "is required" for a field that a misspelt key was meant to be. */
function onePerCause(problems: readonly Problem[]): Problem[] {
  const byField = new Map<string, Problem>();
  const suggested = new Set(
    problems.flatMap(({ path, meant = [] }) => meant.map((key) => formatPath([...path.slice(0, -1), key]))),
  );
  for (const problem of problems) {
    const { path, isMissing } = problem;
    const field = JSON.stringify(path);
    if (!byField.has(field) && !(isMissing && suggested.has(formatPath(path)))) byField.set(field, problem);
  }
  return [...byField.values()];
}
