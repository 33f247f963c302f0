import type { Construct } from 'constructs';
import { credentialPaths } from '../../base/credentials';
import { type FieldPath, formatPath, type Reporter } from '../../base/diagnostics';
import { type JsonValue, valueAt } from '../../base/json';
import { holdsConcealed } from '../../base/secret-text';
import { treeAppOf } from '../tree-app';

/** Whether the user has said that a value may be committed: by its key, its whole path, or the variable or file that gave it. */
export function isDeclaredPublic(scope: Construct, data: JsonValue, path: FieldPath): boolean {
  const treeApp = treeAppOf(scope);
  if (treeApp?.publicNames.some((name) => name === path.at(-1) || name === formatPath(path))) return true;
  const text = String(valueAt(data, ...path));
  // A scheme may stand before it, as in "Bearer X".
  return treeApp?.publicValues.has(text) === true || treeApp?.publicValues.has(text.replace(/^\w+ /, '')) === true;
}

/** The credentials that are spelt out in free-form data. */
export function literalCredentials(scope: Construct, data: JsonValue): FieldPath[] {
  return credentialPaths(data).filter(
    (path) => !holdsConcealed(valueAt(data, ...path)) && !isDeclaredPublic(scope, data, path),
  );
}

/** For free-form data that goes into a plain object, where no Secret can carry a value. `report` is at the data. */
export function refuseCredentials(scope: Construct, data: JsonValue, instead: string, report: Reporter): void {
  for (const path of literalCredentials(scope, data)) {
    const key = path.findLast((step) => typeof step === 'string');
    // An access key's id is half of a pair, and programs take it in the clear.
    if (/key_?id$/i.test(key ?? '')) continue;
    report
      .at(...path)
      .error(
        'looks like a credential, and would be committed',
        `${instead}; if it is no secret, pass --public ${path.at(-1) === key ? key : formatPath(path)}`,
      );
  }
}
