import { isAbsolute, join, relative, sep } from 'node:path';
import { credentialPaths } from '../base/credentials';
import { type FieldPath, SILENT } from '../base/diagnostics';
import { isJsonObject, type JsonObject, type JsonValue, stringAt, valueAt } from '../base/json';
import { holdsConcealed } from '../base/secret-text';
import { withKfdConventions } from '../formats/furyctl/conventions';
import { filePath, isPrivate, partsOf, type Reference } from '../formats/furyctl/dynamic-values';
import { anchored, isFreeForm } from '../formats/furyctl/strings';
import type { ClusterInput } from '../formats/input-format';
import { isSecretReference } from '../kernel/secrets/secrets';
import { PROPS_SCHEMAS } from '../kernel/validation';
import { isKeyless } from '../kit/workload-identity';
import { splitFileSource } from '../patches/generators';
import { type Code, call, type Expression, joined } from './source-text';

/** Steps of a field's path that say nothing of which secret it is. */
const IDLE_STEPS = /^(modules|customPatches|provider|externalEndpoint|config|secrets|literals)$/;

/** A variable that takes the place of a secret which the file spells out. */
export interface NewVariable {
  readonly name: string;
  /** `file:line` of its value. */
  readonly source?: string;
}

interface Cluster extends ClusterInput {
  /** The props before any reference was expanded. */
  readonly written: JsonObject;
  /** The dotted paths of the credentials that synth would take out of the modules' free-form fields. */
  readonly credentials: ReadonlySet<string>;
}

/** Turns the props of a furyctl.yaml's clusters into expressions for a program that runs in another folder. */
export class Converter {
  /** The functions that the expressions call. */
  readonly calls = new Set<string>();
  readonly variables: NewVariable[] = [];
  /** Whether the file has a secret's value in it, and not only references. */
  spellsOutSecrets = false;

  constructor(
    private readonly from: string,
    private readonly to: string,
    private readonly publicNames: readonly string[],
  ) {}

  convert(input: ClusterInput, written: JsonObject): Expression {
    const credentials = credentialPaths({ modules: written.modules })
      .map((path) => path.join('.'))
      .filter((field) => field.includes('.values.'));
    const cluster = { ...input, written: withKfdConventions(written, SILENT), credentials: new Set(credentials) };
    const props = input.props as JsonObject;
    const isEmpty = (key: string): boolean =>
      isJsonObject(props[key]) && Object.values(props[key]).every((value) => value === undefined);
    const inFileOrder = Object.keys({ ...written, ...props }).filter((key) => !isEmpty(key));
    return this.visit(Object.fromEntries(inFileOrder.map((key) => [key, props[key]])), [], cluster);
  }

  private visit(value: JsonValue, path: FieldPath, cluster: Cluster): Expression {
    if (typeof value === 'string') return this.text(value, path, cluster);
    if (Array.isArray(value)) return value.map((item, index) => this.visit(item, [...path, index], cluster));
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [
      key,
      item && this.field(item, [...path, key], cluster),
    ]);
    return Object.fromEntries(entries);
  }

  /** A module that is off keeps its settings but not its secrets, whose variables would have to be set for nothing. */
  private field(value: JsonValue, path: FieldPath, cluster: Cluster): Expression | undefined {
    const isOff = path[0] === 'modules' && stringAt(cluster.props, ...path.slice(0, 2), 'type') === 'none';
    if (!isOff || !holdsSecret(cluster.props, path)) return this.visit(value, path, cluster);
    const texts = [valueAt(cluster.written, ...path)].flatMap((one) =>
      isJsonObject(one) ? Object.values(one) : [one],
    );
    this.spellsOutSecrets ||= texts.some((text) => typeof text === 'string' && !isLookedUp(text));
    return undefined;
  }

  private text(value: string, path: FieldPath, cluster: Cluster): string | Code {
    const written = stringAt(cluster.written, ...path) ?? value;
    if (holdsSecret(cluster.props, path)) return this.secret(written, path, cluster);
    // The file may be kept out of git, and the program is not.
    const isSpeltOut = cluster.credentials.has(path.join('.')) && isFreeForm(path) && partsOf(written).length === 1;
    if (isSpeltOut) return this.call('secretText', this.secret(written, path, cluster));
    if (anchored(value, path.join('.'), this.from) === undefined) return this.expanded(written, holdsConcealed(value));
    if (path.at(-2) !== 'files') return this.path(written, value);
    const { key, path: file } = splitFileSource(written);
    return joined([key === undefined ? '' : this.expanded(`${key}=`), this.path(file, splitFileSource(value).path)]);
  }

  private secret(written: string, path: FieldPath, cluster: Cluster): string | Code {
    const key = path.at(-2) === 'literals' ? written.slice(0, written.indexOf('=') + 1) : '';
    const parts = partsOf(written.slice(key.length)).filter((part) => part !== '');
    // Text around a reference may be half of the secret, so then the whole moves into one variable.
    const lookedUp = parts.every((part) => typeof part !== 'string')
      ? parts.map((part) => this.reference(part, true))
      : [this.call('secretEnv', this.newVariable([...path, key], cluster.locate(path).source, cluster))];
    return joined([this.expanded(key), ...lookedUp]);
  }

  private newVariable(path: FieldPath, source: string | undefined, cluster: Cluster): string {
    const words = path.map((step, index) =>
      typeof step === 'number' ? this.itemName(cluster, path.slice(0, index + 1)) : step,
    );
    const wanted = [cluster.name, ...words.filter((word) => !IDLE_STEPS.test(word))]
      .join('_')
      .replace(/([a-z])([A-Z])/g, '$1_$2')
      .replace(/[^A-Za-z0-9]+/g, '_')
      .replace(/^(?=\d)/, '_')
      .replace(/_$/, '')
      .toUpperCase();
    let name = wanted;
    for (let count = 2; this.variables.some((one) => one.name === name); count++) name = `${wanted}_${count}`;
    this.variables.push({ name, source });
    this.spellsOutSecrets = true;
    return name;
  }

  private itemName({ props }: Cluster, path: FieldPath): string {
    return stringAt(props, ...path, 'id') ?? stringAt(props, ...path, 'name') ?? '';
  }

  private expanded(written: string, conceals = false): string | Code {
    const context = { folder: this.from, publicNames: this.publicNames };
    const code = (part: Reference): Code =>
      conceals && isPrivate(part, context)
        ? this.call('secretText', this.reference(part, true))
        : this.reference(part, false);
    return joined(partsOf(written).map((part) => (typeof part === 'string' ? part : code(part))));
  }

  private reference({ scheme, target }: Reference, secret: boolean): Code {
    if (scheme === 'env') return this.call(secret ? 'secretEnv' : 'env', target);
    if (scheme === 'path') return this.call('resolve', this.moved(join(this.from, target)));
    const file = isAbsolute(target) ? target : this.moved(filePath(target, this.from));
    return this.call(secret ? 'secretFile' : 'file', file);
  }

  /** A path from the file's folder, as one from the program's. */
  private path(written: string, resolved: string): string | Code {
    const isFixed = partsOf(written).every((part) => typeof part === 'string' || part.scheme === 'path');
    if (!isFixed) return this.call('resolve', this.moved(this.from), this.expanded(written));
    return isAbsolute(written) || !isAbsolute(resolved) ? written : this.moved(resolved);
  }

  /** It starts with a dot, which tells a local chart from one in a repository. */
  private moved(absolute: string): string {
    const path = relative(this.to, absolute).replaceAll(sep, '/');
    return path.startsWith('../') ? path : `./${path}`;
  }

  private call(name: string, ...args: readonly (string | Code)[]): Code {
    this.calls.add(name);
    return call(name, ...args);
  }
}

/** Whether a field is a secret's value, and not part of a reference to a Secret or of a workload identity. */
function holdsSecret(props: ClusterInput['props'], path: FieldPath): boolean {
  const schema = PROPS_SCHEMAS.named('ClusterChartProps');
  const depth = path.findIndex((_, index) => PROPS_SCHEMAS.isSecret(schema, path.slice(0, index + 1)));
  if (depth < 0) return false;
  const isReference = (value: unknown): boolean => isSecretReference(value) || isKeyless(value);
  return !path.some((_, index) => index >= depth && isReference(valueAt(props, ...path.slice(0, index + 1))));
}

function isLookedUp(text: string): boolean {
  return partsOf(text).every((part) => typeof part !== 'string' || part === '');
}
