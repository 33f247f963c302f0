import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unpack } from '../base/archive';
import { stringAt } from '../base/json';
import { byKey } from '../base/sorting';
import { parseAsHelm } from '../engines/parse-objects';
import { digestOf } from '../kernel/file-digest';

/** A chart's files by their path inside it, with packed subcharts opened. */
export type ChartFiles = ReadonlyMap<string, Buffer>;

/** A chart on disk, as a folder or an archive. */
export class LocalChart {
  readonly files: ChartFiles;
  /** Changes whenever a file does. Users' locks hold it, so how it is computed must stay. */
  readonly digest: string;
  /** The text of every file that holds a template. */
  readonly templates: string;
  private readonly capabilityTests: string;
  private readonly asked = new Map<string, boolean>();

  constructor(readonly path: string) {
    const entries = statSync(path).isDirectory() ? folderEntries(path, '') : archiveEntries(readFileSync(path), '');
    this.files = new Map(entries.flatMap(withSubchartOpened).sort(byKey));
    this.digest = digestOf(this.files);
    const texts = [...this.files].flatMap(([name, content]) => (/\.md$|NOTES\.txt$/.test(name) ? [] : [content]));
    this.templates = texts.filter((content) => content.includes('{{')).join('\n');
    this.capabilityTests = texts.filter((content) => content.includes('Capabilities')).join('\n');
  }

  get version(): string | undefined {
    return stringAt(
      parseAsHelm(this.files.get('Chart.yaml')?.toString() ?? '', `${this.path}/Chart.yaml`)[0],
      'version',
    );
  }

  /** Whether a template that looks at the cluster's APIs names this group. */
  asksAbout(group: string): boolean {
    const asks = this.asked.get(group) ?? this.capabilityTests.includes(group);
    this.asked.set(group, asks);
    return asks;
  }
}

type Entry = [path: string, content: Buffer];

function folderEntries(directory: string, prefix: string): Entry[] {
  return readdirSync(directory).flatMap((name): Entry[] => {
    const path = join(directory, name);
    const stats = name === '.git' ? undefined : statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return folderEntries(path, `${prefix}${name}/`);
    return stats?.isFile() ? [[prefix + name, readFileSync(path)]] : [];
  });
}

/** A damaged archive gives no entries here, and Helm then says what is wrong with it. */
function archiveEntries(archive: Buffer, prefix: string): Entry[] {
  return [...unpack(archive)].map(([path, content]) => [prefix + path, content]);
}

function withSubchartOpened(entry: Entry): Entry[] {
  const [path, content] = entry;
  if (!/(^|\/)charts\/[^/]+\.tgz$/.test(path)) return [entry];
  return archiveEntries(content, `${path.slice(0, -'.tgz'.length)}/`).flatMap(withSubchartOpened);
}
