import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { deepMerge, type JsonObject, listAt, mapAt, settle, stringAt, valueAt } from '../base/json';
import { environmentOf } from '../kernel/environment';
import { helmNamesOf } from '../kernel/helm/names';
import { OPTIONAL_PATCH, podPatch } from '../kernel/helm/post-renderers';
import { mirroredImage, nest, usePullSecrets } from '../kernel/images';
import { apiOf, HELM_RELEASE, type KubernetesObject } from '../kernel/kubernetes';
import type { Entry } from '../kernel/model';
import { addFinalizer, addTransform } from '../kernel/phases';
import { perNode, resolvePlacement } from '../kernel/placement';
import { reportInStockApp } from '../kernel/stock-chart';
import { imageMoves } from './helm/image-moves';

export interface UseCommonOptions {
  /**
   * The images that the releases' charts run, each with its tag. Synth renders no chart, so it cannot find them itself.
   * @default - those in each release's `images`; a release with none gets a warning if the cluster has a mirror
   */
  readonly images?: readonly string[];
}

/** Where each kind of workload has its pod spec. */
const POD_SPECS: Readonly<Record<string, string>> = {
  '/Pod': 'spec',
  'apps/DaemonSet': 'spec.template.spec',
  'apps/Deployment': 'spec.template.spec',
  'apps/ReplicaSet': 'spec.template.spec',
  'apps/StatefulSet': 'spec.template.spec',
  'batch/CronJob': 'spec.jobTemplate.spec.template.spec',
  'batch/Job': 'spec.template.spec',
};

/**
 * Gives every workload and release in a construct the cluster's image mirror, pull Secret, node selector and
 * tolerations, and returns the construct. A workload that has its own node selector or tolerations keeps them.
 */
export function useCommon<T extends Construct>(construct: T, options: UseCommonOptions = {}): T {
  const isInside = ({ construct: source }: Entry): boolean => source?.node.scopes.includes(construct) ?? false;
  // A transform runs too late to add the Secret's namespace, so the Secret is required here.
  addFinalizer(construct, () => {
    for (const namespace of namespacesOfPods(construct)) usePullSecrets(construct, namespace);
  });
  addTransform(construct, (entries) =>
    entries.map((entry) => (isInside(entry) ? { ...entry, object: withCommon(construct, entry, options) } : entry)),
  );
  reportInStockApp(construct);
  return construct;
}

function namespacesOfPods(construct: Construct): Set<string> {
  const objects = construct.node.findAll().filter(ApiObject.isApiObject);
  return new Set(
    objects.flatMap((one) => {
      const object = one.toJson() as KubernetesObject;
      if (apiOf(object) === HELM_RELEASE) return [helmNamesOf(object).targetNamespace];
      return Object.hasOwn(POD_SPECS, apiOf(object)) ? [object.metadata.namespace ?? 'default'] : [];
    }),
  );
}

function withCommon(scope: Construct, entry: Entry, options: UseCommonOptions): KubernetesObject {
  const { object } = entry;
  if (apiOf(object) === HELM_RELEASE) return withPostRenderers(scope, entry, options);
  const path = POD_SPECS[apiOf(object)];
  if (path === undefined) return object;
  const { common } = environmentOf(scope);
  const pod = mapAt(object, ...path.split('.'));
  const inherited = resolvePlacement(common);
  const mirrored = (key: string): JsonObject[] | undefined =>
    pod[key] === undefined
      ? undefined
      : listAt(pod, key).map((container) => {
          const image = stringAt(container, 'image');
          return { ...mapAt(container), image: image && mirroredImage(scope, image) };
        });
  const secrets = listAt(pod, 'imagePullSecrets');
  const name = common.imagePullSecret;
  const needsSecret = name !== undefined && !secrets.some((secret) => valueAt(secret, 'name') === name);
  const changes = {
    ...resolvePlacement(pod, object.kind === 'DaemonSet' ? perNode(inherited) : inherited),
    containers: mirrored('containers'),
    initContainers: mirrored('initContainers'),
    imagePullSecrets: needsSecret ? [...secrets, { name }] : undefined,
  };
  return deepMerge(object, settle(nest(path, changes)) as JsonObject) as KubernetesObject;
}

function withPostRenderers(
  scope: Construct,
  { object, release }: Entry,
  { images }: UseCommonOptions,
): KubernetesObject {
  const placement = resolvePlacement(environmentOf(scope).common);
  const { targetNamespace } = helmNamesOf(object);
  const patches = [
    podPatch(scope, { kind: 'Deployment|StatefulSet|Job' }, placement, targetNamespace),
    podPatch(scope, { kind: 'CronJob' }, placement, targetNamespace),
    // A patch would replace the tolerations with which a chart's DaemonSet reaches every node.
    podPatch(scope, { kind: 'DaemonSet' }, {}, targetNamespace),
  ].flatMap((patch) => (patch ? [{ ...patch, patch: OPTIONAL_PATCH + patch.patch }] : []));
  const added = [
    ...(patches.length > 0 ? [{ kustomize: { patches } }] : []),
    ...(imageMoves(scope, images ?? (release?.images && [])) ?? []),
  ];
  if (added.length === 0) return object;
  const postRenderers = [...listAt(object, 'spec', 'postRenderers'), ...added];
  return deepMerge(object, { spec: { postRenderers } }) as KubernetesObject;
}
