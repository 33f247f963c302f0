import type { Construct } from 'constructs';
import type { Reporter } from '../../base/diagnostics';
import { isJsonObject, type JsonValue, leafPaths, settle, stringAt, valueAt } from '../../base/json';
import { labelOf } from '../../base/names';
import { holdsConcealed, revealText } from '../../base/secret-text';
import { withValue } from '../../base/with-value';
import { parseYamlValues } from '../../base/yaml/reader';
import { toYaml } from '../../base/yaml/writer';
import { apiOf, describeObject, HELM_RELEASE, type KubernetesObject } from '../kubernetes';
import { addLiteralSecret, requireSecret, secretObject } from './secrets';

/** The `value` of a container's variable: in an object or a merge patch, or as what a JSON patch adds. */
const IN_OBJECT = /[cC]ontainers\/\d+\/env\/\d+\/value$/;
const IN_OPERATION = /[cC]ontainers\/(\d+|-)\/env\/(\d+|-)\/value$/;
const POST_RENDERER_PATCH = /^spec\/postRenderers\/\d+\/kustomize\/patches\/\d+\/patch$/;

/** An object, or a release's patches, in which the containers' variables with secret text read it from a Secret. */
export function withSecretEnvironment(chart: Construct, object: KubernetesObject, report: Reporter): KubernetesObject {
  const namespace = stringAt(object, 'spec', 'targetNamespace') ?? object.metadata.namespace;
  if (namespace === undefined) return object;
  const name = labelOf(object.kind, object.metadata.name, 'secret-env');
  const data = new Map<string, string>();

  const convert = (root: JsonValue, isMergePatch: boolean): JsonValue =>
    leafPaths(root).reduce((result, path) => {
      const [value, variable] = [stringAt(root, ...path), valueAt(root, ...path.slice(0, -1))];
      const inOperation =
        Array.isArray(root) && IN_OPERATION.test([stringAt(root, path[0] ?? 0, 'path'), ...path.slice(2)].join('/'));
      const isVariable = inOperation || IN_OBJECT.test(path.join('/'));
      // Kubernetes expands $(NAME) in a value, and not in what a Secret gives.
      if (
        !isVariable ||
        !isJsonObject(variable) ||
        path.length < 3 ||
        !value ||
        !holdsConcealed(value) ||
        value.includes('$(')
      )
        return result;
      const own = String(variable.name).replace(/[^\w.-]/g, '_');
      const key = data.has(own) ? `${own}.${data.size}` : own;
      data.set(key, revealText(value));
      const reading = {
        ...variable,
        value: isMergePatch ? null : undefined,
        valueFrom: { secretKeyRef: { name, key } },
      };
      return withValue(result, path.slice(0, -1), reading);
    }, root);

  const patches =
    apiOf(object) === HELM_RELEASE ? leafPaths(object).filter((path) => POST_RENDERER_PATCH.test(path.join('/'))) : [];
  const converted = patches.reduce(
    (result, path) => {
      const text = stringAt(object, ...path) ?? '';
      const [patch = null] = holdsConcealed(text) ? parseYamlValues(text, 'a patch') : [];
      return patch ? withValue(result, path, toYaml(convert(patch, !Array.isArray(patch)))) : result;
    },
    convert(object, false),
  );
  if (data.size === 0) return object;

  const keys = [...data.keys()];
  requireSecret(chart, { namespace, name, keys, description: `Variables of ${describeObject(object)}`, from: 'user' });
  addLiteralSecret(chart, secretObject(namespace, name, undefined, Object.fromEntries(data)), report);
  report.advise(
    `the variables ${keys.join(', ')} of ${describeObject(object)} are secret, so they are written to the secrets folder, as Secret ${name}`,
    'apply or seal it from there, or name what is no secret with --public',
  );
  return settle(converted) as KubernetesObject;
}
