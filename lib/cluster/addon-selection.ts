import type { Construct } from 'constructs';
import type { AddonClass, AddonProps } from '../kit/addon-rules';

/** The config of an add-on: the props of its constructor, without those that the cluster fills in. */
export type AddonConfig<Class> = Class extends new (
  scope: Construct,
  id: string,
  props: infer Props,
) => Construct
  ? { readonly [Key in keyof Props as Exclude<Key, keyof AddonProps>]: Props[Key] }
  : never;

/** The configs of some add-ons, by their keys. */
export type AddonConfigs<Classes extends AddonClass> = {
  readonly [Class in Classes as Class['rules']['key']]?: AddonConfig<Class>;
};

/** Add-ons from other packages, and their configs. */
export interface AddonSelection<Classes extends AddonClass> {
  /**
   * The classes of the add-ons that `addons` may configure.
   * @default - none
   */
  readonly use?: readonly Classes[];
  /**
   * Each add-on's config, by its key. One that is left out is off.
   * @default - none
   */
  readonly addons?: NoInfer<AddonConfigs<Classes>>;
}
