import type { Diagnostic } from '../../base/diagnostics';
import { displayPath } from '../../base/user-files';
import { apiOf } from '../../kernel/kubernetes';
import { secretId } from '../../kernel/secrets/folder';
import { usersProblem } from '../../kit/web/users';
import { plainFileOf } from '../plain-secrets';
import { finding, type RenderedCluster } from '../rendered-cluster';

/** Secrets of basic auth that would let nobody in, in the tree or in the secrets folder beside it. Sealed ones are not opened. */
export function checkUsers({ tree, objects }: RenderedCluster): Diagnostic[] {
  return tree.inventory.secrets
    .filter(({ users }) => users)
    .flatMap((record): Diagnostic[] => {
      const id = secretId(record);
      const file = plainFileOf(tree, record);
      const inFile = file && usersProblem(file.secret, record);
      if (inFile) return [{ severity: 'error', source: displayPath(file.path), message: `Secret ${id} ${inFile}` }];
      const made = objects.find(({ object }) => apiOf(object) === '/Secret' && secretId(object.metadata) === id);
      const inTree = made && !made.object.sops && usersProblem(made.object, record);
      return inTree ? [finding(made, inTree)] : [];
    });
}
