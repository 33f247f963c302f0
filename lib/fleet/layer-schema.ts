import type { FieldPath } from '../base/diagnostics';
import { fitsType, type Schema, type SchemaSet } from '../base/schema/schema';
import { rulesOf } from '../cluster/parts';
import { PROPS_SCHEMAS } from '../kernel/validation';
import { type AddonClass, schemaOf } from '../kit/addon-rules';

/** What merging layers needs to know of a cluster's props, the configs of its outside add-ons included. */
export class LayerSchema {
  constructor(private readonly addons: readonly AddonClass[]) {}

  /** Whether `null` at a path is a value, as it is among chart values, and does not remove the field. */
  takesNull(path: FieldPath): boolean {
    if (path[0] === 'addons' && path.length <= 2) return false;
    const [schemas, root, below] = this.find(path);
    const forms = schemas.at(root, below).flatMap((schema) => schemas.forms(schema));
    // An unknown key is kept, so that it is reported.
    return forms.length === 0 || forms.some((form) => fitsType(form, null));
  }

  isSecret(path: FieldPath): boolean {
    const [schemas, root, below] = this.find(path);
    // Nothing says which fields of an unknown add-on are secret.
    const isUnknownAddon = path[0] === 'addons' && below === path;
    return isUnknownAddon || schemas.isSecret(root, below);
  }

  private find(path: FieldPath): [SchemaSet, Schema, FieldPath] {
    const addon = path[0] === 'addons' ? this.addons.find(({ rules }) => rules.key === path[1]) : undefined;
    if (!addon) return [PROPS_SCHEMAS, PROPS_SCHEMAS.named('ClusterChartProps'), path];
    const { schemas, name } = schemaOf(rulesOf(addon));
    return [schemas, schemas.named(name), path.slice(2)];
  }
}
