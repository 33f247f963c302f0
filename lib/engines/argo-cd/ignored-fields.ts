import { type JsonObject, type JsonValue, listAt, mapAt, stepsOfPointer, stringAt, valueAt } from '../../base/json';
import { apiOf, groupOf, type KubernetesObject } from '../../kernel/kubernetes';

/** The keys of a chart's Secret that may be drawn at random. Synth renders no chart, so it goes by their names. */
const DRAWN_KEY = 'passw|secret|token|key|cert|crt|cookie|salt|^ca$|[.]pem$';

const SECRET_MAPS = ['data', 'stringData'];

const CA_BUNDLES = [
  { group: 'admissionregistration.k8s.io', kind: '*', jqPathExpressions: ['.webhooks[]?.clientConfig.caBundle'] },
  { group: 'apiregistration.k8s.io', kind: 'APIService', jsonPointers: ['/spec/caBundle'] },
  {
    group: 'apiextensions.k8s.io',
    kind: 'CustomResourceDefinition',
    jsonPointers: ['/spec/conversion/webhook/clientConfig/caBundle'],
  },
];

/**
 * The fields of a chart's objects that Argo CD writes only when it makes the object. A chart cannot look up what it
 * drew last time, so each render would otherwise bring new passwords and authorities.
 */
export const CHART_FIELDS: readonly JsonObject[] = [
  {
    kind: 'Secret',
    jqPathExpressions: SECRET_MAPS.map((map) => `.${map}[.${map} // {} | keys[] | select(test("(?i)${DRAWN_KEY}"))]`),
  },
  ...CA_BUNDLES,
  // An autoscaler need not be in the tree.
  { group: 'apps', kind: '*', managedFieldsManagers: ['kube-controller-manager'] },
  // Calico's operator writes its defaults into this list.
  { group: 'operator.tigera.io', kind: 'Installation', jsonPointers: ['/spec/calicoNetwork/ipPools'] },
];

/** Argo CD compares a Secret by its `data`, and applies it as it is written, so a rule has to name a key in both maps. */
export function withBothSecretMaps(rule: JsonValue): JsonValue {
  if (stringAt(rule, 'kind') !== 'Secret' || !valueAt(rule, 'jsonPointers')) return rule;
  const pointers = listAt(rule, 'jsonPointers').flatMap((pointer) =>
    SECRET_MAPS.map((map) => String(pointer).replace(/^\/(data|stringData)(?=\/|$)/, `/${map}`)),
  );
  return { ...mapAt(rule), jsonPointers: [...new Set(pointers)] };
}

/** Whether a release's Application leaves a field of an existing object as it is. A list's item is one step. */
export function isWrittenOnce(
  application: KubernetesObject,
  object: KubernetesObject,
  path: readonly string[],
): boolean {
  const [first = '', second = ''] = path;
  if (apiOf(object) === '/Secret' && SECRET_MAPS.includes(first) && new RegExp(DRAWN_KEY, 'i').test(second)) {
    return true;
  }
  if (first === 'webhooks' && path.at(-1) === 'caBundle') return true;
  return listAt(application, 'spec', 'ignoreDifferences')
    .filter((rule) => selects(mapAt(rule), object))
    .flatMap((rule) => listAt(rule, 'jsonPointers'))
    .some((pointer) =>
      // A path may name an item where a pointer numbers it.
      stepsOfPointer(String(pointer)).every((step, at) => path[at] === step || path[at]?.startsWith('[')),
    );
}

function selects(rule: JsonObject, object: KubernetesObject): boolean {
  const fits = (field: string, text: string): boolean => {
    const glob = (stringAt(rule, field) ?? '').replaceAll('.', '\\.').replaceAll('*', '.*').replaceAll('?', '.');
    return new RegExp(`^${glob}$`).test(text);
  };
  const { name, namespace } = object.metadata;
  return (
    fits('group', groupOf(object)) &&
    fits('kind', object.kind) &&
    (rule.name ?? name) === name &&
    (rule.namespace ?? namespace) === namespace
  );
}
