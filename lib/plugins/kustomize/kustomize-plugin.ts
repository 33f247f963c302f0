import type { Construct } from 'constructs';
import { Addon, type AddonRules } from '../../core/addon';
import { isBuiltInGroup } from '../../core/built-in-apis';
import { groupOf, type KubernetesObject } from '../../core/kubernetes';
import { labelOf } from '../../core/names';
import { buildKustomizeFolder } from '../../patches/kustomize';
import { addUserObjects } from '../../patches/user-objects';
import { pluginUnits } from '../plugin-units';
import type { KustomizePluginConfig, KustomizePluginProps } from './props';

/** A folder of your own, built by the real kustomize. */
export class KustomizePlugin extends Addon {
  /** @internal */
  static readonly rules: AddonRules<KustomizePluginConfig> = { schema: 'KustomizePluginProps', foreign: true };

  constructor(scope: Construct, id: string, props: KustomizePluginProps) {
    super(scope, id);
    this.assemble(KustomizePlugin.rules, props, ({ report }) => {
      const { name, folder, dependsOn, providesStorage, holdsData, commitSecrets } = props;
      const objects = buildKustomizeFolder(folder, report.at('folder'));
      if (!objects) return;
      if (objects.length === 0) report.at('folder').warn('builds to no object');
      const earlier = pluginUnits(this);
      const after = onlySupplies(objects, providesStorage) ? [] : [...earlier];
      const options = { after, dependsOn, providesStorage, holdsData, commitSecrets, sources: [folder] };
      earlier.push(...addUserObjects(this, labelOf('kustomize', name), objects, options).map((unit) => unit.unitName));
    });
  }
}

const WORKLOAD = /^(Pod|Deployment|StatefulSet|DaemonSet|ReplicaSet|Job|CronJob|HelmRelease)$/;

/**
 * Whether a folder only brings what others may need: storage, or settings with no pod. An earlier plugin may not become
 * ready without it, so it does not wait its turn.
 */
function onlySupplies(objects: readonly KubernetesObject[], providesStorage: boolean | undefined): boolean {
  if (!objects.every((object) => isBuiltInGroup(groupOf(object)))) return false;
  return (
    (providesStorage ?? objects.some(({ kind }) => kind === 'StorageClass')) ||
    !objects.some(({ kind }) => WORKLOAD.test(kind))
  );
}
