import { resolve } from 'node:path';
import type { Construct } from 'constructs';
import { credentialPaths } from '../../base/credentials';
import { isGitIgnored } from '../../base/git-ignore';
import { type JsonObject, valueAt } from '../../base/json';
import { conceal } from '../../base/secret-text';
import { displayPath } from '../../base/user-files';
import { withValue } from '../../base/with-value';
import { treeAppOf } from '../../kernel/tree-app';

/** The values of a file. If git ignores the file, its credentials are secret text, and so stay out of git. */
export function guardValuesFile(scope: Construct, path: string, values: JsonObject): JsonObject {
  if (treeAppOf(scope)?.publicNames.some((name) => resolve(name) === resolve(path))) return values;
  const credentials = credentialPaths(values);
  if (credentials.length === 0 || !isGitIgnored(path)) return values;
  return credentials.reduce(
    (result, at) => withValue(result, at, conceal(valueAt(values, ...at) ?? null, displayPath(path))) as JsonObject,
    values,
  );
}
