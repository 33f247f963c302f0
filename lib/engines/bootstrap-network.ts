import { isJsonObject, type JsonObject, listAt, mapAt, stringAt } from '../base/json';
import { shellCommand } from '../base/shell';
import { toYaml, toYamlDocuments } from '../base/yaml/writer';
import { helmNamesOf } from '../kernel/helm/names';
import { groupOf, type KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel, Entry, UnitModel } from '../kernel/model';
import { isProtectionRenderer } from '../kernel/protection/post-renderer';

const preamble = (engine: string): string => `#!/bin/sh
# Installs the pod network on the cluster of the current kubectl context, so that ${engine} can run.
# ${engine} then adopts what this installed. From then on, change the network through the tree and not with this.
set -eu
here=$(dirname "$0")
# Helm 4 applies server-side, and would go on owning its fields: ${engine} could never remove one.
case $(helm version --short) in v3.*) client_side= ;; *) client_side=--server-side=false ;; esac
`;

/** The pod network that this cluster's own engine needs. A hub installs that of its members from outside. */
export function networkUnits(cluster: ClusterModel): UnitModel[] {
  return cluster.units.filter(({ network, member }) => network && member === undefined);
}

/**
 * `install.sh` and what it reads: the network's releases under the names and namespaces that the engine will look for.
 * `withMarks` gives a manifest the engine's own marks.
 */
export function networkFiles(
  cluster: ClusterModel,
  engine: string,
  withMarks = (object: KubernetesObject): KubernetesObject => object,
): Map<string, string> {
  const files = new Map<string, string>();
  const units = networkUnits(cluster);
  const save = (name: string, text: string): string => {
    files.set(name, text);
    return `"$here"/${shellCommand(name)}`;
  };
  const commands = units.flatMap((unit) => {
    const plain = unit.entries
      .map(({ object }) => withMarks(object))
      .filter((one) => !groupOf(one).endsWith('.toolkit.fluxcd.io'));
    const apply =
      plain.length > 0 ? [`kubectl apply --server-side -f ${save(`${unit.name}.yaml`, toYamlDocuments(plain))}`] : [];
    const installs = unit.entries
      .filter(({ object }) => object.kind === 'HelmRelease')
      .flatMap((entry) => {
        const install = helmInstall(entry, unit, engine);
        if (!install) return [];
        const values = save(`${entry.object.metadata.name}.values.yaml`, toYaml(valuesForAnyNode(entry)));
        // The last one is not waited for: its UIs may have no node to run on yet.
        return [`${install} --values ${values} $client_side${unit === units.at(-1) ? '' : ' --wait'}`];
      });
    return [...apply, ...installs];
  });
  if (commands.length > 0) files.set('install.sh', `${preamble(engine)}\n${commands.join('\n')}\n`);
  return files;
}

function helmInstall({ object }: Entry, unit: UnitModel, engine: string): string | undefined {
  const { name } = object.metadata;
  const { report } = unit.info;
  const chart = chartArguments(object, unit);
  const { releaseName, targetNamespace, storageNamespace } = helmNamesOf(object);
  if (!chart || targetNamespace !== storageNamespace) {
    report.advise(
      `bootstrap/network leaves out the release ${name}: it can install only a local chart or one of a Helm repository, stored in the namespace that it installs to`,
      `on a cluster with no pod network, install it by hand before ${engine}`,
    );
    return undefined;
  }
  const patched = listAt(object, 'spec', 'postRenderers').some((one) => !isProtectionRenderer(one));
  if (patched || listAt(object, 'spec', 'valuesFrom').length > 0) {
    report.advise(
      `bootstrap/network installs the release ${name} without its patches and valuesFrom, which follow when ${engine} adopts it`,
      'if the network cannot start without them, give them as chart values',
    );
  }
  return `${shellCommand('helm', 'upgrade', '--install', releaseName)} ${chart} ${shellCommand('--namespace', targetNamespace)}`;
}

function chartArguments(release: KubernetesObject, unit: UnitModel): string | undefined {
  const spec = mapAt(release, 'spec', 'chart', 'spec');
  const chart = stringAt(spec, 'chart') ?? '';
  const source = unit.entries.find(
    ({ object }) =>
      object.kind === stringAt(spec, 'sourceRef', 'kind') &&
      object.metadata.name === stringAt(spec, 'sourceRef', 'name'),
  )?.object;
  if (!source) {
    const local = /^\.\/.*\/(charts\/[^/]+(\/[^/]+\.t(ar\.)?gz)?)$/.exec(chart)?.[1];
    return local && `"$here"/${shellCommand(`../../${local}`)}`;
  }
  if (source.kind !== 'HelmRepository') return undefined;
  const url = stringAt(source, 'spec', 'url') ?? '';
  const version = stringAt(spec, 'version');
  return shellCommand(
    ...(url.startsWith('oci://') ? [`${url.replace(/\/$/, '')}/${chart}`] : [chart, '--repo', url]),
    ...(version === undefined ? [] : ['--version', version]),
  );
}

function valuesForAnyNode({ object, release }: Entry): JsonObject {
  const keys = release?.nodeSelectorKeys ?? [];
  return keys.reduce((values, key) => without(values, key.split('.')), mapAt(object, 'spec', 'values'));
}

function without(values: JsonObject, [key = '', ...below]: readonly string[]): JsonObject {
  const { [key]: value, ...rest } = values;
  if (below.length === 0) return rest;
  return isJsonObject(value) ? { ...values, [key]: without(value, below) } : values;
}
