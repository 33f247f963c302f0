import { createHmac } from 'node:crypto';
import { mapAt } from '../base/json';
import { apiOf, type KubernetesObject } from '../kernel/kubernetes';
import { textsOf } from './objects';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/**
 * The object, safe to print: a Secret keeps its keys and loses its values. The mask is not base64, so an API server
 * refuses the result and it cannot overwrite a real Secret. With a `salt`, which must be random and never be printed,
 * equal values get equal masks, so that a comparison still sees a change.
 */
export function masked(object: KubernetesObject, salt?: string): KubernetesObject {
  if (apiOf(object) !== '/Secret') return object;
  const { data: _data, stringData: _stringData, sops: _sops, ...rest } = object;
  const mask = (text: string): string =>
    salt === undefined ? '<secret>' : `<secret ${createHmac('sha256', salt).update(text).digest('hex').slice(0, 8)}>`;
  const data = Object.entries(textsOf(object)).map(([key, text]) => [key, mask(text)]);
  const { [LAST_APPLIED]: copy, ...annotations } = mapAt(object, 'metadata', 'annotations');
  return {
    ...rest,
    ...(copy === undefined ? {} : { metadata: { ...object.metadata, annotations } }),
    ...(data.length > 0 ? { data: Object.fromEntries(data) } : {}),
  } as KubernetesObject;
}
