import type { Reporter } from '../../base/diagnostics';
import { DECLARING, missingDependencies } from '../../kernel/helm/dependencies';
import type { FileSet } from '../../kernel/model';

const MAX_DEPTH = 10;

/**
 * The files of the chart at a path, with its `file://` dependencies copied in, since their paths lead nowhere in the
 * tree. `read` takes a folder as the chart's own path followed by the dependency's, and reports what is wrong with it.
 */
export function withLocalDependencies(
  folder: string,
  read: (folder: string) => FileSet | undefined,
  report: Reporter,
  depth = 0,
): FileSet | undefined {
  const own = read(folder);
  if (!own) return undefined;
  const files = new Map(own);
  for (const { name, repository } of missingDependencies(own).filter((one) => one.repository.startsWith('file://'))) {
    if (depth >= MAX_DEPTH || !/^\w[\w.-]*$/.test(name)) {
      report.error(`the dependency ${name} of ${folder} leads back to itself, or has no chart's name`);
      return undefined;
    }
    const path = repository.slice('file://'.length);
    const dependency = withLocalDependencies(
      path.startsWith('/') ? path : `${folder}/${path}`,
      read,
      report,
      depth + 1,
    );
    if (!dependency) return undefined;
    for (const [file, content] of dependency) files.set(`charts/${name}/${file}`, content);
    // An engine that fetches another dependency looks this one up again.
    for (const file of [...DECLARING, 'Chart.lock', 'requirements.lock'].filter((one) => files.has(one))) {
      const words = Buffer.from(files.get(file) ?? '')
        .toString()
        .split(/([\s"',}])/);
      files.set(
        file,
        Buffer.from(words.map((word) => (word === repository ? `file://charts/${name}` : word)).join('')),
      );
    }
  }
  return files;
}
