// Each page runs top to bottom in a folder of its own. CONTRIBUTING.md says how samples are written.
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as library from '../../lib';
import { parseYamlValues } from '../../lib/base/yaml/reader';
import { folderWithPackage, runIn, succeeded, TSC } from '../support/installed';
import { flotillaCalls, usageError } from './commands';
import { PAGES, type Page, type Sample } from './pages';

const { folder, shell } = folderWithPackage();
const COMPILER = { strict: true, module: 'node20', target: 'es2023', types: ['node', 'jest'], skipLibCheck: true };

const folderOf = (page: Page) => join(folder, page.path.replace(/\.md$/, ''));
const sourceOf = (sample: Sample) => sample.title ?? `line-${sample.line}.ts`;

function save(path: string, text: string) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** Applies a diff with no header, whose old lines must be in the file once. */
function edit(path: string, diff: string) {
  const side = (other: string) => diff.replace(new RegExp(`^[${other}].*\\n`, 'gm'), '').replace(/^./gm, '');
  const parts = readFileSync(path, 'utf8').split(side('+'));
  expect(parts).toHaveLength(2);
  writeFileSync(path, parts.join(side('-')));
}

function programOf({ text }: Sample): string {
  if (/^import /m.test(text)) return text;
  const opening = `import { ${Object.keys(library).join(', ')} } from 'cdk8s-flotilla'; const app = new FleetApp();`;
  return `${opening} ${text}app.synth();\n`;
}

/** One run of the compiler for all pages. A file that a page saves twice is compiled in both forms. */
function compileAll(): string[] {
  const files = PAGES.flatMap((page) => {
    const fixtures = join(__dirname, 'fixtures', page.path.replace(/^docs\/|\.md$/g, ''));
    const scripts = page.samples.filter(({ language }) => language === 'ts');
    mkdirSync(folderOf(page), { recursive: true });
    if (existsSync(fixtures)) cpSync(fixtures, folderOf(page), { recursive: true });
    return scripts.map((sample) => {
      const stage = join(folder, 'stages', page.path, String(sample.line));
      for (const earlier of scripts.filter(({ title, line }) => title && line < sample.line)) {
        save(join(stage, sourceOf(earlier)), programOf(earlier));
      }
      save(join(stage, sourceOf(sample)), programOf(sample));
      return join(stage, sourceOf(sample));
    });
  });
  save(join(folder, 'stages/tsconfig.json'), JSON.stringify({ compilerOptions: COMPILER, files }));
  const { stdout, stderr } = runIn(folder, process.execPath, [TSC, '--project', 'stages', '--pretty', 'false']);
  return `${stdout}${stderr}`.split(/^(?=\S)/m).filter(Boolean);
}

const typeErrors = compileAll();

function runTypeScript(page: Page, sample: Sample) {
  const stage = `stages/${page.path}/${sample.line}/`;
  expect(typeErrors.filter((error) => error.startsWith(stage))).toEqual([]);
  const cwd = folderOf(page);
  const compiled = sourceOf(sample).replace(/\.ts$/, '.js');
  cpSync(join(folder, stage, compiled), join(cwd, compiled));
  if (compiled === 'main.js' && !existsSync(join(cwd, 'cdk8s.yaml')))
    save(join(cwd, 'cdk8s.yaml'), 'app: node main.js\n');
  if (/^(test|describe)\b/m.test(sample.text)) {
    succeeded(shell(cwd, `jest --config '{"transform":{},"testRegex":"${compiled}$"}'`));
  } else {
    const ran = shell(cwd, `node ${compiled}`, {
      CDK8S_OUTDIR: `../line-${sample.line}-${page.path.replace(/\W/g, '-')}`,
    });
    succeeded(ran);
    expect(ran.stderr).not.toMatch(/^(warning|error)/m);
  }
}

function checkShell(script: string) {
  succeeded(runIn(folder, 'bash', ['-n', '-c', script]));
  for (const args of flotillaCalls(script)) expect([args, usageError(args)]).toEqual([args, undefined]);
}

/** Commands after `$ `, each followed by what it prints. A line of three dots stands for any lines. */
function runSession(page: Page, { text, run }: Sample) {
  for (const step of text.split(/^\$ /m).slice(1)) {
    const [, command = '', shown = ''] = /^((?:.*\\\n)*.*)\n([\s\S]*)$/.exec(step)!;
    checkShell(command);
    if (!run) continue;
    const ran = shell(folderOf(page), `exec 2>&1; ${command}`);
    if (shown.trim() === '') succeeded(ran);
    const lines = shown.trimEnd().split('\n');
    const pattern = lines.map((line) =>
      line.trim() === '...' ? '(?:.*\\n)*?' : `${line.replace(/[^\w ]/g, '\\$&')}\\n`,
    );
    if (!new RegExp(`^${pattern.join('')}$`).test(`${ran.stdout.trimEnd()}\n`)) expect(ran.stdout).toBe(shown);
  }
}

const CHECKS: Record<string, (page: Page, sample: Sample) => unknown> = {
  ts: runTypeScript,
  console: runSession,
  sh(page, { text, run }) {
    checkShell(text);
    if (run) succeeded(shell(folderOf(page), text));
  },
  yaml: (page, { text }) => parseYamlValues(text, page.path),
  json: (_, { text }) => JSON.parse(text),
};
const NOT_CODE = ['text', 'diff', 'mermaid'];

test('the compiler has nothing to say but of samples', () => {
  expect(typeErrors.filter((error) => !/^stages\/.*\.md\//.test(error))).toEqual([]);
});

for (const page of PAGES) {
  for (const sample of page.samples.filter(({ language, title }) => title || !NOT_CODE.includes(language))) {
    test(`${page.path}:${sample.line} (${sample.language})`, () => {
      expect([...Object.keys(CHECKS), ...NOT_CODE]).toContain(sample.language);
      if (sample.language === 'diff') return edit(join(folderOf(page), sample.title!), sample.text);
      if (sample.title) save(join(folderOf(page), sample.title), sample.text);
      CHECKS[sample.language]?.(page, sample);
    });
  }
}

test('a command or flag that does not exist is found', () => {
  const calls = flotillaCalls("X=1 npx flotilla synth 'a b' --chek # c\nls | flotilla imagez\nflotilla diff a b > out");
  expect(calls.map((args) => usageError(args)?.split('\n')[0])).toEqual([
    "error: unknown option '--chek'",
    "error: unknown command 'imagez'",
    undefined,
  ]);
});
