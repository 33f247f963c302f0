import { listAt, stringAt } from '../../base/json';
import type { YamlDocument } from '../../base/yaml/reader';
import { kindOf } from '../input-format';

export const KINDS = ['Cluster', 'ClusterGroup', 'GitRepo'];

/** Fleet's objects in a document, which may be the List that kubectl prints. */
export function itemsOf(document: YamlDocument): YamlDocument[] {
  const items =
    kindOf(document) === 'List'
      ? listAt(document.value, 'items').map((_, at) => document.below(['items', at]))
      : [document];
  const isOurs = (item: YamlDocument): boolean =>
    KINDS.includes(kindOf(item)) && (stringAt(item.value, 'apiVersion') ?? '').startsWith('fleet.cattle.io/');
  return items.every(isOurs) ? items : [];
}
