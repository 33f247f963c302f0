import { settle } from '../base/json';
import type { KubernetesObject } from '../kernel/kubernetes';
import { valuesOf } from '../kernel/secrets/folder';

/** kubectl repeats the whole Secret in it, and annotations are not encrypted. */
const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

/** What a Secret means, however it was written and whatever an API server added to it. */
export function essenceOf(secret: KubernetesObject): KubernetesObject {
  const { name, namespace, labels } = secret.metadata;
  const { [LAST_APPLIED]: _applied, ...others } = secret.metadata.annotations ?? {};
  return settle({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name, namespace, labels, annotations: Object.keys(others).length > 0 ? others : undefined },
    type: secret.type ?? 'Opaque',
    immutable: secret.immutable,
    data: Object.fromEntries([...valuesOf(secret)].map(([key, value]) => [key, value.toString('base64')])),
  }) as KubernetesObject;
}
