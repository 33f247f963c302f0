import { dirname, resolve } from 'node:path';
import { ConfigError, type Diagnostic, isError, Reporter } from '../base/diagnostics';
import { readYamlFile, type YamlDocument } from '../base/yaml/reader';
import { ClusterChart } from '../cluster/cluster-chart';
import { FleetApp } from '../delivery/fleet-app';
import { FURYCTL_FORMAT } from '../formats/furyctl/format';
import { propsAsWritten } from '../formats/furyctl/reader';
import type { ClusterInput, InputOptions } from '../formats/input-format';
import { Converter, type NewVariable } from './converter';
import { sourceOf } from './source-text';

const LOOK_UPS = ['env', 'file', 'secretEnv', 'secretFile', 'secretText'];

export interface Conversion {
  /** The text of clusters.ts. */
  readonly program: string;
  readonly variables: readonly NewVariable[];
  readonly spellsOutSecrets: boolean;
  /** What `flotilla synth` would warn of. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The TypeScript, for a project in `folder`, that equals a furyctl.yaml. Throws a `ConfigError` if that does not load. */
export async function fromFuryctl(
  file: string,
  folder: string,
  { publicNames = [], awsAccount }: Pick<InputOptions, 'publicNames' | 'awsAccount'> = {},
): Promise<Conversion> {
  const app = new FleetApp({ check: true, public: publicNames });
  const found: Diagnostic[] = [];
  const report = new Reporter((diagnostic) => found.push(diagnostic));
  const clusters = await readClusters(
    file,
    { withoutSecrets: true, publicNames, awsAccount, publicValues: app.publicValues },
    report,
  );
  if (!found.some(isError)) {
    for (const { input } of clusters) {
      app.addCluster(input.name, (scope) => new ClusterChart(scope, input.name, input.props), { locate: input.locate });
    }
    found.push(...app.deliver({ tree: { write() {} }, secrets: { write() {} } }));
  }
  if (found.some(isError)) throw new ConfigError(found);

  const converter = new Converter(dirname(resolve(file)), resolve(folder), publicNames);
  const statements = clusters.map(({ input, document }) => {
    const opening = `  new ClusterChart(app, ${sourceOf(input.name)}, `;
    return `${opening}${sourceOf(converter.convert(input, propsAsWritten(document.value)), '  ', opening.length)});`;
  });
  const { calls, variables, spellsOutSecrets } = converter;
  return { program: programOf(statements, calls), variables, spellsOutSecrets, diagnostics: found };
}

async function readClusters(
  file: string,
  options: InputOptions,
  report: Reporter,
): Promise<{ input: ClusterInput; document: YamlDocument }[]> {
  const documents = readYamlFile(file, report);
  const claimed = documents?.filter(FURYCTL_FORMAT.claims) ?? [];
  if (documents && claimed.length === 0) {
    report.error(
      `${file} holds none of the kinds ${FURYCTL_FORMAT.kinds.join(', ')}`,
      'name a furyctl.yaml; flotilla synth reads the other formats as they are',
    );
  }
  const clusters = [];
  for (const document of documents ?? []) {
    if (!claimed.includes(document)) {
      const where = document.locator()(['kind']);
      if (claimed.length > 0) report.forward({ severity: 'warning', message: 'is not converted', ...where });
      continue;
    }
    const sources = { documents: [document], files: [], folders: [], clusterNames: [] };
    for (const input of await FURYCTL_FORMAT.read(sources, { ...options, neverRemote: true }, report))
      clusters.push({ input, document });
  }
  return clusters;
}

function programOf(statements: readonly string[], calls: ReadonlySet<string>): string {
  const used = LOOK_UPS.filter((name) => calls.has(name));
  return [
    ...(calls.has('resolve') ? ["import { resolve } from 'node:path';"] : []),
    `import { ClusterChart, type FleetApp${used.length > 0 ? ', lookUps' : ''} } from 'cdk8s-flotilla';`,
    '',
    'export function addClusters(app: FleetApp): void {',
    ...(used.length > 0 ? [`  const { ${used.join(', ')} } = lookUps(app);`, ''] : []),
    statements.join('\n\n'),
    '}',
    '',
  ].join('\n');
}
