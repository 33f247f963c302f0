import type { Construct } from 'constructs';
import { deepMerge, type JsonObject } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { nest } from '../../kernel/images';
import { type SecretFormat, type SecretUse, useSecret } from '../../kernel/secrets/secrets';
import { treeAppOf } from '../../kernel/tree-app';

const VALUES_KEY = 'values.yaml';

/**
 * For a chart that takes a secret only as values: the `valuesFrom` that puts each part at its dotted path. Flux picks
 * single keys. Rancher Fleet reads only whole files, so there the Secret is one.
 */
export function secretValues<Part extends string>(
  scope: Construct,
  use: SecretUse<Part>,
  paths: Readonly<Record<NoInfer<Part>, string>>,
): JsonObject[] {
  if (treeAppOf(scope)?.engine.can.setsSingleValues === false) {
    const { name } = useSecret(scope, { ...use, format: asValuesFile(use.format, paths) });
    return [{ kind: 'Secret', name, valuesKey: VALUES_KEY }];
  }
  const secret = useSecret(scope, use);
  return Object.entries(use.format.keys).map(([key, part]) => ({
    kind: 'Secret',
    name: secret.name,
    valuesKey: secret.key(key),
    targetPath: paths[part as Part],
  }));
}

function asValuesFile<Part extends string>(
  format: SecretFormat<Part>,
  paths: Readonly<Record<Part, string>>,
): SecretFormat<Part> {
  const names = Object.keys(format.parts) as Part[];
  const compose = (parts: Readonly<Record<Part, string>>): string =>
    toYaml(deepMerge(...names.map((part) => nest(paths[part], parts[part]))));
  return {
    ...format,
    description: `${format.description}, as a YAML file of the chart values ${names.map((part) => paths[part]).join(', ')}`,
    keys: { [VALUES_KEY]: { compose } },
    renamable: false,
  };
}
