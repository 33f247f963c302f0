import { SILENT } from '../../base/diagnostics';
import { listAt, stringAt } from '../../base/json';
import { parseYaml } from '../../base/yaml/reader';
import type { FileSet } from '../model';

/** The files in which a chart declares its dependencies. */
export const DECLARING = ['Chart.yaml', 'requirements.yaml'];

/** A dependency that a chart declares and does not hold. */
export interface MissingDependency {
  readonly name: string;
  readonly repository: string;
  /** As its lock file has it, or else as declared. */
  readonly version: string;
}

export function missingDependencies(files: FileSet): MissingDependency[] {
  const listed = (names: readonly string[]): MissingDependency[] =>
    names
      .flatMap(
        (file) =>
          parseYaml(Buffer.from(files.get(file) ?? '').toString(), file, SILENT, { duplicateKeys: 'allowed' }) ?? [],
      )
      .flatMap((document) =>
        listAt(document.value, 'dependencies').map((one, index) => ({
          name: stringAt(one, 'name') ?? '',
          repository: stringAt(one, 'repository') ?? '',
          version: stringAt(one, 'version') ?? document.sourceTextOf(['dependencies', index, 'version']) ?? '*',
        })),
      );
  const held = [...files].flatMap(([path, content]) => {
    const [, packed] = /^charts\/([^/]+?)(?:-v?\d+\.\d[^/]*)?\.tgz$/.exec(path) ?? [];
    if (!/^charts\/[^/]+\/Chart\.yaml$/.test(path)) return packed ?? [];
    return (
      stringAt(parseYaml(Buffer.from(content).toString(), path, SILENT)?.[0]?.value, 'name') ?? path.split('/')[1] ?? []
    );
  });
  const locked = listed(['Chart.lock', 'requirements.lock']);
  return listed(DECLARING)
    .filter(({ name }) => !held.includes(name))
    .map((one) => ({ ...one, version: locked.find(({ name }) => name === one.name)?.version ?? one.version }));
}
