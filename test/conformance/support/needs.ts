import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { findInFolder } from '../../../lib/review/chart-store';

const folderOf = (path?: string) => (path && existsSync(path) ? resolve(path) : undefined);

/** Real input files, CRDs, schemas and each chart's values. */
export const DATA = folderOf(process.env.FLOTILLA_TEST_DATA ?? join(__dirname, '../../../../shared'));
/** Whole charts, as `<name>-<version>/` or `<name>-<version>.tgz`. */
export const CHARTS = folderOf(process.env.FLOTILLA_TEST_CHARTS);

/** What .ci/run has promised: `data`, and the programs that it installs. A test that misses one of them fails. */
const REQUIRED = process.env.FLOTILLA_TEST_REQUIRE?.split(' ') ?? [];

export const API_SERVER = ['etcd', 'kube-apiserver'];

export interface Needs {
  programs?: readonly string[];
  data?: boolean;
  /** By the variable that names each. */
  folders?: Record<string, string | undefined>;
  /** Whole charts, which also takes helm and kustomize. `true` asks only for the folder. */
  charts?: boolean | readonly { name: string; version?: string }[];
}

export function dataPath(...steps: string[]): string {
  if (!DATA) throw new Error('There is no data folder: put this inside needs({ data: true })');
  return join(DATA, ...steps);
}

/** The path of a whole chart, if it is at hand. */
export function chartPath({ name, version = '*' }: { name: string; version?: string }): string | undefined {
  return CHARTS && findInFolder(CHARTS, { name, version });
}

export function hasProgram(name: string): boolean {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
}

function absent({ programs = [], data, folders = {}, charts }: Needs): string[] {
  const named = Array.isArray(charts) ? charts : [];
  return [
    ...[...programs, ...(charts ? ['helm', 'kustomize'] : [])].filter((name) => !hasProgram(name)),
    ...Object.keys(folders).filter((variable) => !folderOf(folders[variable])),
    ...(data && !DATA ? ['data'] : []),
    ...(charts && !CHARTS ? ['whole charts'] : []),
    ...named.filter((chart) => CHARTS && !chartPath(chart)).map(({ name, version }) => `chart ${name}-${version}`),
  ];
}

/** `test` and `describe` for what needs more than Node. When something is absent the body is not run, and the skip says why. */
export function needs(what: Needs) {
  const missing = absent(what);
  const broken = missing.filter((name) => REQUIRED.includes(name));
  const standIn = (name: string) => {
    const register = broken.length > 0 ? test : test.skip;
    register(`${name} [absent: ${missing.join(', ')}]`, () => {
      throw new Error(`FLOTILLA_TEST_REQUIRE names what is absent: ${broken.join(', ')}`);
    });
  };
  return {
    test: (name: string, body: () => unknown, timeout?: number) =>
      missing.length > 0 ? standIn(name) : test(name, async () => void (await body()), timeout),
    describe: (name: string, body: () => void) => (missing.length > 0 ? standIn(name) : describe(name, body)),
  };
}
