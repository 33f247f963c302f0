import { join } from 'node:path';
import { type Diagnostic, formatPath, isError, type Locator, passes, type Reporter } from '../../base/diagnostics';
import { stringAt } from '../../base/json';
import { displayPath } from '../../base/user-files';
import { readYamlFile } from '../../base/yaml/reader';
import { checkBundle } from '../../bundles/checks';
import { AS_GO, isWithin, realPath } from '../../bundles/folder';
import { fleetName } from '../../bundles/names';
import type { BundleConfig } from '../../bundles/props';
import { type Decoded, decode } from './decode';
import type { Tree } from './discovery';
import type { RancherFleetYaml } from './documents';

export interface FoundBundle {
  readonly name: string;
  readonly config: BundleConfig;
  /** Says where a path of `config` was written. */
  readonly locate: Locator;
  /** The GitRepo's. */
  readonly namespace?: string;
  /** The GitRepo's. Its authority is trusted also where its login is not sent. */
  readonly helmSecretName?: string;
}

/** Where a bundle is in a tree. */
export interface BundlePlace {
  readonly tree: Tree;
  readonly folder: string;
  /** Its fleet.yaml, from its folder. */
  readonly file?: string;
  /** Whether a GitRepo names that file, which then counts in the bundle's name. */
  readonly driven?: boolean;
}

/** A bundle as its folder has it, or `undefined` after reporting what is wrong with its fleet.yaml. Its name starts with `prefix`. */
export function readBundle(place: BundlePlace, prefix: string, report: Reporter): FoundBundle | undefined {
  const { tree, folder, file, driven } = place;
  const path = join(tree.root, folder);
  const decoded = file === undefined ? withoutFile(path, report) : readFleetYaml(join(path, file), tree, report);
  if (!decoded || !passes(decoded.report, (checks) => checkBundle(decoded.value, checks))) return undefined;
  const steps = [prefix, folder, driven && file ? file.replace(/\.[^./]*$/, '') : ''];
  const name = decoded.value.name ?? fleetName(...steps);
  const real = realPath(path);
  const exclude = [...tree.skipped].filter((one) => isWithin(real, one));
  return { name, config: { ...decoded.value, path, root: tree.root, exclude }, locate: decoded.locate };
}

function withoutFile(source: string, parent: Reporter): Decoded<RancherFleetYaml> {
  const locate: Locator = (path) => ({ source: displayPath(source), field: formatPath(path) });
  return { value: {}, locate, report: parent.locatedBy(locate) };
}

function readFleetYaml(file: string, { root }: Tree, report: Reporter): Decoded<RancherFleetYaml> | undefined {
  if (!isWithin(realPath(root), realPath(file))) {
    report.error(`${displayPath(file)} leads outside ${displayPath(root)}`, 'name a folder that holds both');
    return undefined;
  }
  const slips: Diagnostic[] = [];
  const holding = report.into((one) => (isError(one) ? report.forward(one) : slips.push(one)));
  const documents = readYamlFile(file, holding, AS_GO);
  if (!documents) return undefined;
  const [document, second] = documents;
  if (!document) return withoutFile(file, report);
  if (stringAt(document.value, 'kind')) {
    const fix = 'name the file itself on the command line';
    report.forward({
      severity: 'error',
      message: 'is a Kubernetes object, not a bundle',
      fix,
      ...document.locator()([]),
    });
    return undefined;
  }
  if (second) {
    const message = 'is a second document, which has no effect';
    report.forward({ severity: 'warning', message, fix: 'remove the "---"', ...second.locator()([]) });
  }
  const asTyped = new Set<string | undefined>();
  const decoded = decode<RancherFleetYaml>(document, 'RancherFleetYaml', report, (path) =>
    asTyped.add(formatPath(path)),
  );
  // A number that is taken as the text that was typed has lost no digit.
  for (const slip of slips.filter(({ field }) => !asTyped.has(field))) report.forward(slip);
  return decoded;
}
