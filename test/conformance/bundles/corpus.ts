import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SILENT } from '../../../lib/base/diagnostics';
import { readYamlFile } from '../../../lib/base/yaml/reader';
import { DISPLAY_NAME_LABEL } from '../../../lib/bundles/targeting';
import { clusterObject, configMap, treeWith } from '../../support/bundles';
import { dataPath } from '../support';

export const corpusCases = () => readdirSync(dataPath('corpus/fleet')).filter((name) => !name.includes('.'));
export const corpusPath = (name: string, part = 'bundle') => dataPath('corpus/fleet', name, part);

export const documentsIn = (file: string): any[] =>
  readYamlFile(file, SILENT, { yaml11Booleans: true, duplicateKeys: 'allowed' })?.map(({ value }) => value) ?? [];

export function fleetYamlsIn(folder: string): { path: string; dir: string; fields: any }[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(^|\/)fleet\.yaml$/.test(path))
    .map((path) => ({ path, dir: dirname(path), fields: documentsIn(join(folder, path))[0] ?? {} }));
}

function labelsFor({ matchLabels, matchExpressions }: any = {}) {
  const listed = (matchExpressions ?? []).filter(({ operator }: any) => operator === 'In');
  return { ...matchLabels, ...Object.fromEntries(listed.map(({ key, values }: any) => [key, values[0]])) };
}

/** A cluster for each target of a folder's bundles and one for none, with all that the corpus' templates read. */
export function clustersFor(folder: string): any[] {
  const targets = fleetYamlsIn(folder).flatMap(({ fields }) => [
    ...(fields.overrideTargets ?? []),
    ...(fields.targetCustomizations ?? []),
  ]);
  const clusters = [{}, ...targets].map(({ clusterName, clusterSelector }, at) => {
    const name = clusterName ?? `c${at}`;
    const labels = { site: 'other', [DISPLAY_NAME_LABEL]: name, ...labelsFor(clusterSelector ?? {}) };
    const annotations = { ingressip: '192.0.2.1' };
    return [name, clusterObject(name, labels, { templateValues: { policy: 'Always' } }, { annotations })] as const;
  });
  return [...new Map(clusters).values()];
}

/** A folder of bundles in place of those that a case waits for and does not hold, if there are any. */
export function standInsFor(folder: string): string[] {
  const wanted = fleetYamlsIn(folder)
    .flatMap(({ fields }) => fields.dependsOn ?? [])
    .filter(({ name, selector }) => name || selector);
  const bundles = wanted.map(({ name, selector }, at) => ({
    name: name ?? `stand-in-${at}`,
    labels: labelsFor(selector ?? {}),
  }));
  const files = bundles.flatMap((bundle, at) => [
    [`${bundle.name}/fleet.yaml`, bundle],
    [`${bundle.name}/a.yaml`, configMap(`stand-in-${at}`)],
  ]);
  return files.length > 0 ? [treeWith(Object.fromEntries(files))] : [];
}

const MARKS = /^(objectset\.rio\.cattle\.io|(helm|kustomize)\.toolkit\.fluxcd\.io)\//;

/** Objects by kind, namespace and name, without the marks of either engine. Helm gives `namespace` to those with none. */
export function comparable(objects: readonly any[], namespace: string): Record<string, unknown> {
  const own = (map: object = {}) => Object.fromEntries(Object.entries(map ?? {}).filter(([key]) => !MARKS.test(key)));
  return Object.fromEntries(
    objects.map(({ metadata, ...rest }) => [
      `${rest.kind} ${metadata.namespace || namespace}/${metadata.name}`,
      {
        ...rest,
        metadata: {
          ...metadata,
          namespace: undefined,
          labels: own(metadata.labels),
          annotations: own(metadata.annotations),
        },
      },
    ]),
  );
}

/** A chart that shows what it is given. A dry run of Fleet's has no default namespace. */
export const echoChart = (folder: string) => ({
  [join(folder, 'Chart.yaml')]: 'apiVersion: v2\nname: echo\nversion: 1.0.0\n',
  [join(folder, 'templates/echo.yaml')]: `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-echo
data:
  namespace: {{ .Release.Namespace | default "default" | quote }}
  values: {{ toJson .Values | quote }}
`,
});
