import type { FieldPath } from '../base/diagnostics';
import { type JsonValue, stringAt, valueAt } from '../base/json';
import { apiOf, groupOf, HELM_RELEASE, isCrd, type KubernetesObject } from '../kernel/kubernetes';
import { walk } from './objects';

export interface SecretReference {
  /** Absent when an object without a namespace leaves it to its controller. */
  readonly namespace?: string;
  readonly name: string;
  readonly key?: string;
  readonly path: FieldPath;
}

/** Kinds that hold patterns of other objects, not references of their own. */
const POLICY_GROUPS = /(^|\.)(kyverno\.io|gatekeeper\.sh)$|^admissionregistration\.k8s\.io$|^rbac\./;
/** Fields that name a Secret which their controller writes. */
const WRITTEN = ['privateKeySecretRef', 'writeConnectionSecretToRef'];
const NGINX_ANNOTATION = /^nginx\.ingress\.kubernetes\.io\/(auth|auth-tls|proxy-ssl)-secret$/;
/** The Prometheus operator's selectors, which are `{name, key}` under many field names. */
const MONITORING_SELECTORS =
  /^(\w+Secret|secret|username|password|credentials|apiURL|additional\w+Configs|objectStorageConfig)$/;

/** The Secrets that an object cannot work without. Optional references are left out. */
export function secretReferencesOf(object: KubernetesObject): SecretReference[] {
  const group = groupOf(object);
  if (isCrd(object) || POLICY_GROUPS.test(group) || apiOf(object) === '/ConfigMap') return [];
  const found: SecretReference[] = [];
  const isRelease = apiOf(object) === HELM_RELEASE;
  const isMonitoring = group === 'monitoring.coreos.com';
  walk(object, (value, path, holder) => {
    if (isRelease && path[1] === 'values') return;
    const field = String(path.at(-1));
    const parent = path.at(-2);
    const add = (name: JsonValue | undefined, key?: string, details = value): void => {
      if (typeof name !== 'string' || !name || valueAt(details, 'optional') === true) return;
      const namespace = stringAt(details, 'namespace') ?? object.metadata.namespace;
      found.push({ namespace, name, key, path: [...path] });
    };
    if (WRITTEN.includes(field)) return;
    if (
      /^(\w*[sS]ecret(Key)?Ref)$/.test(field) ||
      (isMonitoring && MONITORING_SELECTORS.test(field) && valueAt(value, 'key'))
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
    } else if (object.kind === 'BackupStorageLocation' && field === 'credential' && holder === object.spec) {
      add(valueAt(value, 'name'), stringAt(value, 'key'));
    }
  });
  return found;
}
