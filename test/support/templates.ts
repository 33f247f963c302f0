import { type Diagnostic, formatDiagnostics, Reporter } from '../../lib/base/diagnostics';
import { renderValues } from '../../lib/bundles/template/render-values';

export const CONTEXT = {
  ClusterName: 'c1',
  ClusterNamespace: 'fleet-default',
  ClusterLabels: { env: 'prod', n: '3', ha: 'true', ver: '1.20', zip: '0123', cc: 'no', 'a-b': 'x' },
  ClusterAnnotations: { note: 'a: b', hash: 'a #b' },
  ClusterValues: { replicas: 2, list: ['a', 'b'], m: { k: 'v' }, off: false },
};

/** Values with their templates filled in for `CONTEXT`, or what the user is told instead. */
export function filledIn(values: any): { values?: any; error?: string } {
  const found: Diagnostic[] = [];
  const report = new Reporter((diagnostic) => found.push(diagnostic));
  const result = renderValues(values, CONTEXT, (path) => report.at(...path));
  return result ? { values: result } : { error: formatDiagnostics(found) };
}

/** A value in a fleet.yaml, and what it becomes. An expression stands for an error. */
export const VECTORS: [string, unknown][] = [
  ['${ .ClusterName }-${ .ClusterLabels.env | upper }', 'c1-PROD'],
  ['${ .ClusterLabels.n }', 3],
  ['${ .ClusterLabels.n | quote }', '3'],
  ['${ .ClusterLabels.ha }', true],
  ['${ .ClusterLabels.cc }', false],
  ['${ .ClusterLabels.ver }', 1.2],
  ['${ .ClusterLabels.zip }', 83],
  ['v${ .ClusterLabels.ver }', 'v1.20'],
  ['${ get .ClusterLabels "nope" }', null],
  ['x-${ get .ClusterLabels "nope" }', 'x-'],
  ['${ get .ClusterLabels "nope" | default "dev" }', 'dev'],
  ['${ index .ClusterLabels "a-b" }', 'x'],
  ['${ .ClusterLabels.a-b }', /has "-" in the name of a field/],
  ['${ .ClusterLabels.nope }', /reads .nope, which this cluster does not have/],
  ['${ .ClusterValues.replicas }', 2],
  ['${ add .ClusterValues.replicas 1 }', 3],
  ['${ if eq .ClusterValues.replicas 2 }a${ end }', /cannot compare a float with an integer/],
  ['${ .ClusterValues.list }', ['a b']],
  ['${ .ClusterValues.list | toJson }', ['a', 'b']],
  ['${ .ClusterValues.m }', 'map[k:v]'],
  ['${ .ClusterValues.m | toJson }', { k: 'v' }],
  ['${ dict "a" 1 | toJson }', { a: 1 }],
  ['${ .ClusterValues.off | default true }', true],
  ['${ .ClusterAnnotations.note }', /is not YAML once it is filled in/],
  ['${ .ClusterAnnotations.hash }', 'a'],
  ['${ if eq .ClusterLabels.env "prod" }3${ else }1${ end }', 3],
  ['${ if hasKey .ClusterLabels "nope" }${ .ClusterLabels.nope }${ else }none${ end }', 'none'],
  ['${ .ClusterLabels.n }\n', '3\n'],
  ['a: ${ .ClusterLabels.n | quote }', 'a: "3"'],
  ['*.${ .ClusterName }.example.com', '*.c1.example.com'],
  ['${- range .ClusterValues.list }\n- ${ . }\n${- end }', '- a\n- b'],
  ['${HOME}', /"HOME" is not one of the supported functions/],
  ['$${HOME}', /"HOME" is not one of the supported functions/],
  ['${`${HOME}`}', '${HOME}'],
  ['${ "${" }HOME}', '${HOME}'],
  ['{{ .Release.Name }}', '{{ .Release.Name }}'],
];
