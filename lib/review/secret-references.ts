import type { FieldPath } from '../base/diagnostics';
import { isJsonObject, type JsonValue, stringAt, valueAt } from '../base/json';
import { apiOf, groupOf, HELM_RELEASE, type KubernetesObject } from '../kernel/kubernetes';
import { isKubernetesGroup } from './api/lifecycle';
import { holdsPatterns, walk } from './objects';
import { remembering } from './remember';

export interface SecretReference {
  /** Absent when an object without a namespace leaves it to its controller. */
  readonly namespace?: string;
  readonly name: string;
  readonly key?: string;
  readonly path: FieldPath;
  /** Only the field's name says that the Secret is read. */
  readonly isGuess?: boolean;
}

/** Fields that name a Secret which their controller writes. */
const WRITTEN = ['privateKeySecretRef', 'writeConnectionSecretToRef'];
const NGINX_ANNOTATION = /^nginx\.ingress\.kubernetes\.io\/(auth|auth-tls|proxy-ssl)-secret$/;
/** Their custom resources read every Secret that they name, and name a Secret's key as `{name, key}` under any field. */
const KNOWN_GROUPS = ['monitoring.coreos.com', 'velero.io'];
/** In another custom resource only a field's name hints at a Secret, which its operator may as well write. */
const HINTS_AT_SECRET = /secret(s|Name|Names)?$/i;

/** The Secrets that an object cannot work without. Optional references are left out. */
export const secretReferencesOf = remembering((object: KubernetesObject): readonly SecretReference[] => {
  const group = groupOf(object);
  if (holdsPatterns(object) || apiOf(object) === '/ConfigMap') return [];
  const found: SecretReference[] = [];
  const isRelease = apiOf(object) === HELM_RELEASE;
  const isMonitoring = group === 'monitoring.coreos.com';
  walk(object, (value, path) => {
    if (isRelease && path[1] === 'values') return;
    const field = String(path.at(-1));
    const parent = path.at(-2);
    const named = typeof path.at(-1) === 'number' ? String(parent) : field;
    const add = (name: JsonValue | undefined, key?: string, details = value, isGuess?: boolean): void => {
      if (typeof name !== 'string' || !name || valueAt(details, 'optional') === true) return;
      const namespace = stringAt(details, 'namespace') ?? object.metadata.namespace;
      found.push({ namespace, name, key, path: [...path], isGuess });
    };
    if (WRITTEN.includes(field)) return;
    if (
      /^(\w*[sS]ecret(Key)?Ref)$/.test(field) ||
      (KNOWN_GROUPS.includes(group) && isKeySelector(value) && !/configMap/i.test(named))
    ) {
      add(valueAt(value, 'name'), stringAt(value, 'key'));
    } else if (field === 'secret' && ['volumes', 'sources'].includes(String(path.at(-3)))) {
      add(valueAt(value, 'secretName') ?? valueAt(value, 'name'));
    } else if (field === 'key' && path.at(-4) === 'secret' && path.at(-3) === 'items') {
      const volume = valueAt(object, ...path.slice(0, -3));
      add(valueAt(volume, 'secretName') ?? valueAt(volume, 'name'), String(value), volume);
    } else if (parent === 'imagePullSecrets') {
      add(valueAt(value, 'name'));
    } else if (isRelease && parent === 'valuesFrom' && stringAt(value, 'kind') === 'Secret') {
      add(valueAt(value, 'name'), stringAt(value, 'valuesKey') ?? 'values.yaml');
    } else if (object.kind === 'Ingress' && field === 'secretName') {
      add(value);
    } else if (object.kind === 'Ingress' && NGINX_ANNOTATION.test(field)) {
      const [name, namespace] = String(value).split('/').reverse();
      add(name, undefined, { namespace });
    } else if (isMonitoring && (field === 'configSecret' || (path.length === 3 && parent === 'secrets'))) {
      add(value);
    } else if (group === 'cert-manager.io' && parent === 'ca' && field === 'secretName') {
      add(value);
    } else if (group === 'gateway.networking.k8s.io' && parent === 'certificateRefs') {
      if ((stringAt(value, 'kind') ?? 'Secret') === 'Secret') add(valueAt(value, 'name'));
    } else if (!isKubernetesGroup(group) && path[0] === 'spec' && HINTS_AT_SECRET.test(named)) {
      // Under any other field a text could be the secret itself, which a message must not show.
      const name = /Names?$|^existing/.test(named) && typeof value === 'string' ? value : valueAt(value, 'name');
      add(name, stringAt(value, 'key'), value, true);
    }
  });
  return found;
});

function isKeySelector(value: JsonValue): boolean {
  return (
    isJsonObject(value) &&
    'key' in value &&
    Object.keys(value).every((key) => ['name', 'key', 'optional'].includes(key))
  );
}
