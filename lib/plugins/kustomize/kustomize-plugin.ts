import type { Construct } from 'constructs';
import { Addon, type AddonRules, labelOf } from '../../addon';
import { buildKustomizeFolder } from '../../patches/kustomize';
import { addUserObjects } from '../../patches/user-objects';
import { addPlugin, unitsBefore, waitsIn } from '../plugin-order';
import type { KustomizePluginConfig, KustomizePluginProps } from './props';

/** A folder of your own, built by the real kustomize. */
export class KustomizePlugin extends Addon {
  static readonly rules: AddonRules<KustomizePluginConfig, 'kustomize'> = {
    key: 'kustomize',
    schema: 'KustomizePluginProps',
    builtIn: { section: 'plugins', order: 180 },
  };

  constructor(scope: Construct, id: string, props: KustomizePluginProps) {
    super(scope, id);
    this.assemble(KustomizePlugin.rules, props, ({ report }) => {
      const { name, folder, dependsOn, providesStorage, holdsData, commitSecrets } = props;
      const objects = buildKustomizeFolder(this, folder, report.at('folder'));
      if (!objects) return;
      if (objects.length === 0) report.at('folder').warn('builds to no object');
      const options = { dependsOn, providesStorage, holdsData, commitSecrets, sources: [folder] };
      const units = addUserObjects(this, labelOf('kustomize', name), objects, options).map((unit) => unit.unitName);
      addPlugin(this, { units, waitsIn: waitsIn(objects) }, (earlier) =>
        unitsBefore(earlier, objects, providesStorage),
      );
    });
  }
}
