import { shellCommand } from '../base/shell';
import { groupOf, type KubernetesObject } from '../kernel/kubernetes';

/** A kubectl command for one object. The kind comes with its group, since two groups may share a kind's name. */
export function kubectl(verb: string, object: KubernetesObject, ...more: readonly string[]): string {
  const { namespace, name } = object.metadata;
  const resource = [object.kind.toLowerCase(), groupOf(object)].filter(Boolean).join('.');
  return shellCommand('kubectl', ...(namespace ? ['-n', namespace] : []), verb, resource, name, ...more);
}
