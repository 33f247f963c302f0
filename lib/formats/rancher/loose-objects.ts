import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { type Reporter, SILENT } from '../../base/diagnostics';
import { readYamlFile, type YamlDocument } from '../../base/yaml/reader';
import { realPath } from '../../bundles/folder';
import { kindOf } from '../input-format';
import { discover, type Tree } from './discovery';
import { itemsOf, KINDS } from './kinds';

/** Fleet's objects that lie in no bundle or chart, of the kinds that no named file has. Their files leave the bundles. */
export function looseObjects(tree: Tree, given: readonly string[], report: Reporter): YamlDocument[] {
  const wanted = KINDS.filter((kind) => !given.includes(kind));
  const declares = new RegExp(`^[\\s"-]*kind"?: *["']?(${wanted.join('|')})\\b`, 'm');
  const isInChart = (path: string): boolean =>
    path !== '.' && (existsSync(join(tree.root, posix.dirname(path), 'Chart.yaml')) || isInChart(posix.dirname(path)));
  return (wanted.length > 0 ? discover(tree, '.').loose : []).flatMap((name) => {
    const file = join(tree.root, name);
    const text = readFileSync(file, 'utf8');
    if (!text.includes('fleet.cattle.io/v1') || isInChart(name)) return [];
    const documents = readYamlFile(file, SILENT);
    // A broken file of Clusters must not pass for one that is about something else. A template is not broken.
    if (!documents && declares.test(text) && !text.includes('{{')) readYamlFile(file, report);
    const items = (documents ?? []).map(itemsOf);
    if (items.length === 0 || items.some((own) => own.length === 0 || own.some((one) => given.includes(kindOf(one)))))
      return [];
    tree.skipped.add(realPath(file));
    return items.flat();
  });
}
