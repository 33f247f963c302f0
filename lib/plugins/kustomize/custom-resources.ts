import { statSync } from 'node:fs';
import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  type JsonValue,
  type KubernetesObject,
  listAt,
  type Reporter,
  readYamlFile,
  stringAt,
} from '../../addon';
import { CUSTOM_RESOURCES_UNIT } from '../../patches/custom-patches';
import { buildKustomizeFolder } from '../../patches/kustomize';
import { addUserObjects } from '../../patches/user-objects';

/** @validated */
export interface CustomResourcesProps {
  readonly paths: readonly string[];
}

/** A cluster's `customResources`: files and kustomize folders whose objects join those of the modules. */
export class CustomResources extends Addon {
  static readonly rules: AddonRules<CustomResourcesProps> = {
    key: 'customResources',
    schema: 'CustomResourcesProps',
    builtIn: { order: 200 },
  };

  constructor(scope: Construct, id: string, props: CustomResourcesProps) {
    super(scope, id);
    this.assemble(CustomResources.rules, props, ({ report }) => {
      const objects = props.paths.flatMap((path, index) => objectsAt(this, path, report.at(index)));
      addUserObjects(this, CUSTOM_RESOURCES_UNIT, objects, { sources: props.paths });
    });
  }
}

function objectsAt(scope: Construct, path: string, report: Reporter): readonly KubernetesObject[] {
  if (path.includes('://')) {
    report.error('is an address, whose content could change between runs', 'download it, and give its path');
    return [];
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return buildKustomizeFolder(scope, path, report) ?? [];
  return (readYamlFile(path, report) ?? []).flatMap((document) => {
    const { value } = document;
    const items = stringAt(value, 'kind') === 'List' ? listAt(value, 'items') : [value];
    if (items.every(isObject)) return items;
    report.error(`${document.file}:${document.lineOf([])} needs apiVersion, kind and metadata.name`);
    return [];
  });
}

function isObject(value: JsonValue): value is KubernetesObject {
  return [['apiVersion'], ['kind'], ['metadata', 'name']].every((path) => stringAt(value, ...path));
}
