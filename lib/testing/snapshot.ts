import { createHash } from 'node:crypto';
import { isJsonObject, type JsonValue, mapAt } from '../base/json';
import { toYaml, toYamlDocuments } from '../base/yaml/writer';
import { describeObject, type KubernetesObject } from '../kernel/kubernetes';
import type { ClusterModel, UnitModel } from '../kernel/model';
import { nearestDependencies } from '../kernel/order/nearest';

const LONGEST_TEXT = { lines: 12, characters: 600 };

/** A line for each unit, object, required Secret and endpoint. An object's digest changes when its content does. */
export function outlineOf({ units, inventory }: ClusterModel): string {
  const waits = nearestDependencies(units);
  const unitLines = (unit: UnitModel): string[] => {
    const after = waits.get(unit.name) ?? [];
    const notes = [unit.kept ? 'stays when removed' : '', after.length > 0 ? `after ${after.join(', ')}` : ''].filter(
      Boolean,
    );
    return [
      `unit ${unit.name}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`,
      ...unit.entries.map(
        ({ object }) => `  ${describeObject(object)}${chartOf(object)} #${digest(toYaml(masked(object)))}`,
      ),
    ];
  };
  const chartOf = (object: KubernetesObject): string => {
    const { chart, version = '' } = mapAt(object, 'spec', 'chart', 'spec');
    return object.kind === 'HelmRelease' && chart ? ` (${`${chart} ${version}`.trim()})` : '';
  };
  return [
    ...units.flatMap(unitLines),
    ...inventory.secrets.map(
      ({ member, namespace, name, keys }) =>
        `requires Secret ${namespace}/${name}${member ? ` on ${member}` : ''}: ${keys.join(', ')}`,
    ),
    ...inventory.endpoints.map(({ url, access }) => `serves ${url} (${access})`),
  ].join('\n');
}

/** Objects as YAML, with long texts such as dashboards folded to a line. */
export function detailOf(objects: readonly KubernetesObject[]): string {
  return toYamlDocuments(objects.map((object) => folded(masked(object)))).trimEnd();
}

/** A Secret that the user chose to commit is among the objects, and its data must not spread to a second file. */
function masked(object: KubernetesObject): KubernetesObject {
  if (object.kind !== 'Secret') return object;
  const hide = (field: string): JsonValue | undefined =>
    object[field] && Object.fromEntries(Object.keys(mapAt(object, field)).map((key) => [key, '<secret>']));
  return { ...object, data: hide('data'), stringData: hide('stringData') };
}

function folded(value: JsonValue): JsonValue {
  if (Array.isArray(value)) return value.map(folded);
  if (isJsonObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, item && folded(item)]));
  }
  if (typeof value !== 'string') return value;
  const isShort = value.length <= LONGEST_TEXT.characters && value.split('\n').length <= LONGEST_TEXT.lines;
  return isShort ? value : `<${value.length} characters #${digest(value)}>`;
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6);
}
