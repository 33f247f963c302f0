import type { Construct } from 'constructs';
import { Reporter } from '../base/diagnostics';
import { conceal } from '../base/secret-text';
import { UNSET_SECRET } from '../kernel/secrets/secrets';
import { raise } from '../kernel/stock-chart';
import { treeAppOf } from '../kernel/tree-app';
import { lookUp } from './furyctl/dynamic-values';

/** Values from outside the program. Line ends at a value's end are removed, and a missing or empty variable is an error. */
export interface LookUps {
  /** An environment variable that may be committed. */
  readonly env: (name: string) => string;
  /** A file's text. A relative path is from the working directory. */
  readonly file: (path: string) => string;
  /** As `env`, for a secret field. It may be unset under `--check` and in tests, which write no Secret. */
  readonly secretEnv: (name: string) => string;
  /** As `file`, for a secret field. It may be absent under `--check` and in tests. */
  readonly secretFile: (path: string) => string;
  /**
   * Marks a value for use in free-form text, such as chart values or a patch. It then reaches the cluster through a
   * Secret, or is refused. The result is a stand-in: join it with other text, but do not encode or cut it.
   */
  readonly secretText: (value: string) => string;
}

/** What `{env://}` and `{file://}` are to a furyctl.yaml, for TypeScript. */
export function lookUps(scope: Construct): LookUps {
  const treeApp = treeAppOf(scope);
  const report = treeApp?.report ?? new Reporter((diagnostic) => raise(scope, [diagnostic]));
  const standIn = treeApp?.withoutSecrets ? UNSET_SECRET : undefined;
  const context = { folder: '.', publicNames: treeApp?.publicNames, publicValues: treeApp?.publicValues };
  // After an error nothing is written, and the fallback only lets the other checks go on.
  const plain = (scheme: string, target: string): string =>
    lookUp({ scheme, target }, context, report) ?? `{${scheme}://${target}}`;
  const secret = (scheme: string, target: string): string => {
    const value = lookUp({ scheme, target }, context, report, standIn) ?? UNSET_SECRET;
    treeApp?.lookedUpSecrets.add(value);
    return value;
  };
  return {
    env: (name) => plain('env', name),
    file: (path) => plain('file', path),
    secretEnv: (name) => secret('env', name),
    secretFile: (path) => secret('file', path),
    secretText: (value) => conceal(value),
  };
}
