import { type JsonObject, type JsonValue, listAt, mapAt, type Reporter, stringAt, withValue } from '../addon';
import type { PatchTarget } from '../patches/target';

/** A patch that sets labels or annotations at one place of the objects of some kinds. */
interface MetadataPatch {
  readonly body: JsonValue;
  readonly target: PatchTarget;
  readonly isMetadata: true;
  readonly report: Reporter;
}

type Place = readonly [kind: string, path: string];

/** The metadata of the templates inside workloads. */
const TEMPLATES: readonly Place[] = [
  ['ReplicationController|Deployment|ReplicaSet|DaemonSet|StatefulSet|Job', 'spec/template/metadata'],
  ['CronJob', 'spec/jobTemplate/metadata'],
  ['CronJob', 'spec/jobTemplate/spec/template/metadata'],
];
const SELECTORS: readonly Place[] = [
  ['Service|ReplicationController', 'spec/selector'],
  ['Deployment|ReplicaSet|DaemonSet|StatefulSet', 'spec/selector/matchLabels'],
];
/** A merge patch cannot reach into these without knowing their items. */
const LIST_STEP =
  /\[\]|(^|\/)(\w*[cC]ontainers|volumes|volumeClaimTemplates|\w+DuringExecution|topologySpreadConstraints|ingress|egress|webhooks|rules)\//;

export function annotationPatches(pairs: JsonObject, report: Reporter): MetadataPatch[] {
  return at(inMetadata([['.*', 'metadata'], ...TEMPLATES], 'annotations'), pairs, report);
}

/** For an entry of a kustomization's `labels`. */
export function labelPatches(entry: JsonObject, report: Reporter): MetadataPatch[] {
  const { includeSelectors, includeTemplates } = entry;
  const pairs = mapAt(entry, 'pairs');
  const inTemplates = includeSelectors || includeTemplates;
  if (inTemplates && Object.keys(pairs).length > 0) {
    const others = includeSelectors
      ? ', or the selectors of its disruption budgets, network policies and affinities'
      : '';
    report.warn(
      `a post-renderer cannot reach the claim templates of the chart's StatefulSets${others}`,
      'if the chart has any, set these labels there through its values or a patch',
    );
  }
  const places = [
    ...inMetadata([['.*', 'metadata'], ...(inTemplates ? TEMPLATES : [])], 'labels'),
    ...(includeSelectors ? SELECTORS : []),
  ];
  return [...at(places, pairs, report), ...fieldSpecPatches(pairs, listAt(entry, 'fields'), report)];
}

/** For the `fieldSpecs` of a transformer. */
export function fieldSpecPatches(pairs: JsonObject, specs: readonly JsonValue[], report: Reporter): MetadataPatch[] {
  return specs.flatMap((spec) => {
    const [path = '', kind = '.*', group, version] = ['path', 'kind', 'group', 'version'].map((key) =>
      stringAt(spec, key),
    );
    if (mapAt(spec).create === true && !LIST_STEP.test(path)) {
      return at([[kind, path]], pairs, report).map((patch) => ({ ...patch, target: { kind, group, version } }));
    }
    const why = LIST_STEP.test(path) ? 'cannot reach into a list' : 'cannot tell whether a field exists';
    report.error(
      `has the field ${path}, and a post-renderer ${why}`,
      'write a patch for each object of the chart, or deliver with Rancher Fleet',
    );
    return [];
  });
}

function inMetadata(places: readonly Place[], field: string): Place[] {
  return places.map(([kind, path]) => [kind, `${path}/${field}`]);
}

function at(places: readonly Place[], pairs: JsonObject, report: Reporter): MetadataPatch[] {
  const head = { apiVersion: 'v1', kind: 'Any', metadata: { name: 'any' } };
  return (Object.keys(pairs).length > 0 ? places : []).map(([kind, path]) => ({
    target: { kind },
    body: withValue(head, path.split('/'), pairs),
    isMetadata: true,
    report,
  }));
}
