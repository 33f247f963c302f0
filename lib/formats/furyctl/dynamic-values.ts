import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Reporter } from '../../base/diagnostics';
import { isGitIgnored } from '../../base/git-ignore';
import { repositoryRoot } from '../../base/repository';
import { readText } from '../../base/user-files';
import type { InputOptions } from '../input-format';

/** A `{scheme://target}` in a string. */
export interface Reference {
  readonly scheme: string;
  readonly target: string;
}

export interface DynamicContext extends InputOptions {
  /** The folder of the furyctl file. */
  readonly folder: string;
  /** The fetched `{http(s)://}` references; absent unless the user allows them. */
  readonly remote?: ReadonlyMap<string, string | Error>;
}

/** furyctl overlooks a reference that follows another open brace, as in one line of JSON. We do not. */
const BRACES = /\{(?:env|file|path|https?):\/\/[^{}\n]*\}/g;
const REFERENCE = /^\{(env|file|path|https?):\/\/(.*)\}$/;

function parseReference(braced: string): Reference | undefined {
  const [, scheme, target = ''] = REFERENCE.exec(braced) ?? [];
  return scheme === undefined ? undefined : { scheme, target };
}

export function referencesIn(text: string): Reference[] {
  return (text.match(BRACES) ?? []).flatMap((braced) => parseReference(braced) ?? []);
}

/** A text as its plain stretches and its references, in order. */
export function partsOf(text: string): (string | Reference)[] {
  return text.split(new RegExp(`(${BRACES.source})`, 'm')).map((part) => parseReference(part) ?? part);
}

/** Whether the variable or file that a reference names is not there. */
function isAbsent({ scheme, target }: Reference, { env = process.env, folder }: DynamicContext): boolean {
  if (scheme === 'env') return typeof env[target] !== 'string' || env[target] === '';
  return scheme === 'file' && !existsSync(filePath(target, folder));
}

/** Whether a reference gives something that is not in git, and that the user has not called public. */
export function isPrivate(reference: Reference, context: DynamicContext): boolean {
  if (isNamedPublic(reference, context)) return false;
  if (reference.scheme !== 'file') return reference.scheme === 'env';
  const [file, root] = [filePath(reference.target, context.folder), repositoryRoot(context.folder)];
  return isGitIgnored(file) || (root !== undefined && repositoryRoot(file) === undefined);
}

/** A file may be named as the reference writes it, or from the working directory. */
function isNamedPublic({ scheme, target }: Reference, { folder, publicNames = [] }: DynamicContext): boolean {
  const file = scheme === 'file' ? filePath(target, folder) : undefined;
  return publicNames.some((name) => name === target || resolve(name) === file || resolve(folder, name) === file);
}

/** The text with its references replaced, or `undefined` when one has no value. */
export function expand(text: string, read: (reference: Reference) => string | undefined): string | undefined {
  let complete = true;
  const expanded = text.replace(BRACES, (braced) => {
    const reference = parseReference(braced);
    if (!reference) return braced;
    const value = read(reference);
    complete &&= value !== undefined;
    return value ?? '';
  });
  return complete ? expanded : undefined;
}

/** What one reference gives, or `undefined` after reporting that it has no value and no `standIn`. */
export function lookUp(
  reference: Reference,
  context: DynamicContext,
  report: Reporter,
  standIn?: string,
): string | undefined {
  if (standIn && isAbsent(reference, context)) return standIn;
  const { scheme, target } = reference;
  if (scheme === 'path') return join(context.folder, target);
  if (scheme === 'env' || scheme === 'file') {
    const value = trimEnd(
      scheme === 'env' ? variable(reference, context, report) : readText(filePath(target, context.folder), report),
    );
    if (value !== undefined && isNamedPublic(reference, context)) context.publicValues?.add(value);
    return value;
  }
  const body = context.remote?.get(`${scheme}://${target}`);
  if (typeof body === 'string') return trimEnd(body);
  if (body) report.error(`cannot fetch its {${scheme}://} reference: ${body.message}`);
  else {
    const fix = `save the content and use {file://./name}${context.neverRemote ? '' : ', or pass --allow-remote'}`;
    report.error(`has a {${scheme}://} reference, whose content could change between runs`, fix);
  }
  return undefined;
}

function variable(reference: Reference, context: DynamicContext, report: Reporter): string | undefined {
  const value = (context.env ?? process.env)[reference.target];
  if (!isAbsent(reference, context)) return value;
  // A CI system turns a secret that it does not have into an empty variable.
  const state = value === '' ? 'is empty' : 'is not set';
  report.error(`the environment variable ${reference.target} ${state}`, `export ${reference.target}=...`);
  return undefined;
}

/** As in furyctl, a relative path that starts with no dot is from the working directory. */
export function filePath(target: string, folder: string): string {
  return /^\.\.?\//.test(target) ? resolve(folder, target) : resolve(target);
}

/** furyctl leaves the carriage return of a file saved on Windows, which then ends up in a password. */
function trimEnd(text: string | undefined): string | undefined {
  return text?.replace(/(?<![\r\n])[\r\n]+$/, '');
}
