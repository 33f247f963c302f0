import type { Construct } from 'constructs';
import { isJsonObject } from '../base/json';
import { ORDER } from '../kernel/chart-state';
import { mirroredImage } from '../kernel/images';
import { describeObject, type KubernetesObject } from '../kernel/kubernetes';
import type { Entry, UnitInfo } from '../kernel/model';
import { ensureNamespace } from '../kernel/namespaces';
import { addTransform } from '../kernel/phases';
import { recordSecret } from '../kernel/secrets/divert';
import { LITERAL_SECRETS, literalSecretsOf, secretsOf } from '../kernel/secrets/registries';
import { treeAppOf } from '../kernel/tree-app';
import { Unit } from '../kernel/unit';
import { Addon } from '../kit/addon';
import type { AddonRules } from '../kit/addon-rules';
import { hashConfigMapName } from './config-map-names';
import { type Generated, generatorPatch, readGenerators } from './generated-objects';
import { applyImageChange } from './image-changes';
import { mapImages, mapPatchImages } from './images';
import type { Patchable } from './patchable';
import { PatchedEntry } from './patched-entry';
import type { CustomPatchesConfig } from './props';
import { type Patch, readPatches } from './read-patches';
import { applyPatch, named } from './routing';

/** Holds a cluster's `customResources`, which are patched as the modules are. */
export const CUSTOM_RESOURCES_UNIT = 'custom-resources';

/** A cluster's `customPatches`. They apply when the chart is written, so they see every module. */
export class CustomPatches extends Addon {
  static readonly rules: AddonRules<CustomPatchesConfig> = {
    key: 'customPatches',
    schema: 'CustomPatchesConfig',
    builtIn: { order: ORDER.patches },
  };

  constructor(scope: Construct, id: string, props: CustomPatchesConfig) {
    super(scope, id);
    this.assemble(CustomPatches.rules, props, ({ report }) => {
      const generated = readGenerators(props, report);
      const patches = readPatches(props, report);
      const { images = [] } = props;
      if (generated.length + patches.length + images.length === 0) return;
      for (const { object, behavior } of generated) {
        if (behavior === 'create') ensureNamespace(this, object.metadata.namespace ?? 'default');
      }
      // Not foreign: a module that mounts one of these must not wait for the policy engine.
      const { info } = new Unit(this, 'custom-patches', { foreign: false });
      addTransform(this, (entries) => {
        const run = new PatchRun(this, entries, info);
        for (const one of generated) run.generate(one);
        for (const patch of patches) run.patch(patch);
        for (const [index, change] of images.entries()) {
          applyImageChange(this, change, run.reachable, report.at('images', index));
        }
        return run.finish();
      });
    });
  }
}

/** One pass over a cluster's objects. */
class PatchRun {
  /** As in KFD, plugins' objects are not among them. Their HelmReleases are. */
  readonly reachable: PatchedEntry[];
  /** Under `FleetApp`, Secrets with data go to the secrets folder. A stock chart has them among its entries. */
  private readonly hasSecretsFolder: boolean;
  private readonly inTree: PatchedEntry[];
  /** The Secrets on their way to the secrets folder. */
  private readonly literal: PatchedEntry[];
  private readonly hashed = new Set<PatchedEntry>();

  constructor(
    private readonly scope: Construct,
    entries: readonly Entry[],
    private readonly unit: UnitInfo,
  ) {
    this.hasSecretsFolder = treeAppOf(scope) !== undefined;
    this.inTree = entries.map((entry) => new PatchedEntry(entry));
    const secrets = this.hasSecretsFolder ? [...literalSecretsOf(scope).values()] : [];
    this.literal = secrets.map((object) => new PatchedEntry({ object, unit }));
    this.reachable = [...this.inTree, ...this.literal].filter(
      ({ entry }) => !entry.unit.foreign || entry.release || entry.unit.name.startsWith(CUSTOM_RESOURCES_UNIT),
    );
  }

  generate(generated: Generated): void {
    const { object, behavior, report } = generated;
    const [existing] = named(object, this.patchables);
    const { name, namespace } = object.metadata;
    const required = object.kind === 'Secret' && secretsOf(this.scope).get(`${namespace}/${name}`);
    if (existing && behavior === 'create') {
      report.error(`${describeObject(object)} exists`, 'set behavior to merge or replace, or choose another name');
    } else if (!existing && required && required.from !== 'user') {
      report.error(`${describeObject(object)} is made by External Secrets`, 'change the value in its store');
    } else if (!existing && (behavior === 'create' || required)) {
      const type =
        object.kind === 'Secret' ? (object.type ?? (required ? required.type : undefined) ?? 'Opaque') : undefined;
      const entry = new PatchedEntry({ object: { ...object, type }, unit: this.unit });
      (object.kind === 'Secret' && this.hasSecretsFolder ? this.literal : this.inTree).push(entry);
      this.reachable.push(entry);
      if (generated.hashed) this.hashed.add(entry);
    } else {
      applyPatch({ body: generatorPatch(generated), report }, this.patchables);
      for (const entry of this.hashed) if (entry.own === existing && !generated.hashed) this.hashed.delete(entry);
    }
  }

  patch(patch: Patch): void {
    const mirror = (image: string): string => mirroredImage(this.scope, image);
    const body = isJsonObject(patch.body)
      ? mapImages(patch.body as KubernetesObject, mirror)
      : patch.body.map((step) => mapPatchImages(step, mirror));
    applyPatch({ ...patch, body }, this.patchables);
  }

  finish(): Entry[] {
    for (const entry of this.hashed) hashConfigMapName(entry, this.reachable);
    if (this.hasSecretsFolder)
      for (const id of literalSecretsOf(this.scope).keys()) LITERAL_SECRETS.add(this.scope, { id });
    for (const { object } of this.literal.flatMap((entry) => entry.result())) {
      const { id, missing } = recordSecret(this.scope, object, 'A Secret of customPatches');
      LITERAL_SECRETS.add(this.scope, { id, secret: object });
      if (missing.length > 0)
        this.unit.report.warn(`leaves Secret ${id} without ${missing.join(' and ')}, which its consumer reads`);
    }
    return this.inTree.flatMap((entry) => entry.result());
  }

  private get patchables(): Patchable[] {
    return this.reachable.flatMap((entry) => entry.patchables);
  }
}
