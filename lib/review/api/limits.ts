import { type JsonValue, mapAt, stringAt } from '../../base/json';
import { isDnsLabel, isDnsSubdomain } from '../../base/schema/formats';
import { apiOf, groupOf, type KubernetesObject, podTemplateOf } from '../../kernel/kubernetes';
import type { Violation } from './validate';

const KIB = 1024;
const MAX_DATA = 1024 * KIB;
const MAX_ANNOTATIONS = 256 * KIB;
/** etcd's default limit for a request. */
const MAX_OBJECT = 1536 * KIB;
const LABEL_VALUE = /^([A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?)?$/;
/** Their names need only fit into a URL's path, or follow rules of their own. */
const FREELY_NAMED =
  /^(rbac\.authorization|apiregistration|certificates|networking)\.k8s\.io\/(?!Ingress|NetworkPolicy)|^storage\.k8s\.io\/CSIDriver$|^policy\/|\/Event$/;

/** The API server's rules that no schema states: sizes, and the form of names and labels. */
export function limitViolationsOf(object: KubernetesObject): Violation[] {
  return [...sizeViolations(object), ...nameViolations(object), ...labelViolations(object)];
}

function sizeViolations(object: KubernetesObject): Violation[] {
  const bytes = (texts: readonly (JsonValue | undefined)[], encoding: BufferEncoding = 'utf8'): number =>
    texts.reduce<number>((sum, text) => sum + Buffer.byteLength(String(text), encoding), 0);
  const valuesOf = (field: string): (JsonValue | undefined)[] => Object.values(mapAt(object, field));
  const dataBytes = {
    '/ConfigMap': () => bytes(valuesOf('data')) + bytes(valuesOf('binaryData'), 'base64'),
    '/Secret': () => bytes(valuesOf('stringData')) + bytes(valuesOf('data'), 'base64'),
  }[apiOf(object)];
  const sizes = [
    {
      path: ['metadata', 'annotations'],
      size: bytes(Object.entries(mapAt(object, 'metadata', 'annotations')).flat()),
      most: MAX_ANNOTATIONS,
    },
    dataBytes
      ? { path: ['data'], size: dataBytes(), most: MAX_DATA }
      : { path: [], size: bytes([JSON.stringify(object)]), most: MAX_OBJECT },
  ];
  return sizes
    .filter(({ size, most }) => size > most)
    .map(({ path, size, most }) => ({
      path,
      message: `holds ${Math.ceil(size / KIB)} KiB, and Kubernetes takes at most ${most / KIB}`,
      fix: 'split it, or keep the content in an image or a volume',
    }));
}

function nameViolations(object: KubernetesObject): Violation[] {
  const { name, generateName } = object.metadata;
  const api = apiOf(object);
  if (generateName || FREELY_NAMED.test(api)) return [];
  const isLabel = api === '/Namespace' || api === '/Service';
  // A CronJob's Jobs get a suffix, and a Job's name goes into a label.
  const longest = api === 'batch/CronJob' ? 52 : isLabel || groupOf(object) === 'batch' ? 63 : 253;
  if (name.length <= longest && (isLabel ? isDnsLabel(name) : isDnsSubdomain(name))) return [];
  const message = `must be at most ${longest} lower-case letters, digits and ${isLabel ? 'hyphens' : 'hyphens or dots'}`;
  return [{ path: ['metadata', 'name'], message }];
}

function labelViolations(object: KubernetesObject): Violation[] {
  const isWorkload = ['apps', 'batch'].includes(groupOf(object));
  const pod = object.kind === 'CronJob' ? ['spec', 'jobTemplate', 'spec', 'template'] : ['spec', 'template'];
  return [[], ...(isWorkload && podTemplateOf(object) ? [pod] : [])].flatMap((holder) => {
    const path = [...holder, 'metadata', 'labels'];
    return Object.keys(mapAt(object, ...path))
      .filter((key) => !LABEL_VALUE.test(stringAt(object, ...path, key) ?? ''))
      .map((key) => ({
        path: [...path, key],
        message: 'must be at most 63 letters, digits, hyphens, underscores or dots, with a letter or digit at each end',
      }));
  });
}
