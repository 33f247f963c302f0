import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { Construct } from 'constructs';
import type { Reporter } from '../base/diagnostics';
import { displayPath } from '../base/user-files';
import { parseYamlValues, YAML_LIMITS } from '../base/yaml/reader';
import { oncePerApp } from '../kernel/app-cache';
import type { KubernetesObject } from '../kernel/kubernetes';

type Outcome = { readonly objects: readonly KubernetesObject[] } | { readonly problem: string; readonly fix: string };

const PROGRAMS = [
  ['kustomize', 'build'],
  ['kubectl', 'kustomize'],
] as const;
export const KUSTOMIZATION_FILES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** kustomize's errors quote literals, patches and whole objects, so only parts that hold no value are passed on. */
const SAFE_CAUSES = new RegExp(
  [
    /(?:lstat|open) [^\s:]+: no such file or directory/,
    /yaml: line \d+: [a-z ':-]+(?=$| in File: )(?: in File: \S+)?/,
    /unknown field "\w+"/,
    /already registered id: \S+/,
    /no matches for Id [^\s;]+/,
    /must specify --enable-helm/,
    /external plugins disabled/,
    /unable to find one of 'kustomization\.yaml'.* in directory '[^']*'/,
    /security; file '[^']*' is not in or below '[^']*'/,
    /failed to run '\S*git fetch/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'm',
);

/**
 * The objects of a kustomize folder, which may use files outside itself, or `undefined` after reporting why not.
 * A folder is built once for each app.
 */
export function buildKustomizeFolder(
  scope: Construct,
  folder: string,
  report: Reporter,
): readonly KubernetesObject[] | undefined {
  const path = resolve(folder);
  const outcome = oncePerApp(scope, ['flotilla/kustomize', path], (): Outcome => {
    if (KUSTOMIZATION_FILES.some((name) => existsSync(join(path, name)))) {
      return run([path, '--load-restrictor', 'LoadRestrictionsNone'], `kustomize build ${displayPath(path)}`);
    }
    const problem = `${displayPath(path)} ${existsSync(path) ? 'holds no kustomization.yaml' : 'does not exist'}`;
    return { problem, fix: 'name a folder that holds a kustomization.yaml' };
  });
  return objectsOf(outcome, report);
}

/** As `buildKustomizeFolder`, for the folder `entry` of a tree in memory, given by relative path. */
export function buildKustomizeFiles(
  files: ReadonlyMap<string, string | Uint8Array>,
  entry: string,
  report: Reporter,
): readonly KubernetesObject[] | undefined {
  const root = mkdtempSync(join(tmpdir(), 'flotilla-'));
  try {
    for (const [path, content] of files) {
      // Joining to "/" first keeps a path with ".." inside the root.
      const file = join(root, join('/', path));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
    const outcome = run([join(root, entry)], 'kustomize build');
    return objectsOf(
      'problem' in outcome ? { ...outcome, problem: outcome.problem.replaceAll(`${root}/`, '') } : outcome,
      report,
    );
  } finally {
    rmSync(root, { recursive: true });
  }
}

function objectsOf(outcome: Outcome, report: Reporter): readonly KubernetesObject[] | undefined {
  if ('objects' in outcome) return outcome.objects;
  report.error(outcome.problem, outcome.fix);
  return undefined;
}

function run(args: readonly string[], shownCommand: string): Outcome {
  for (const [program, verb] of PROGRAMS) {
    const options = { encoding: 'utf8', maxBuffer: YAML_LIMITS.bytes, env: process.env } as const;
    const { status, stdout, stderr, error } = spawnSync(program, [verb, ...args], options);
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === 'ENOENT') continue;
    if (code === 'ENOBUFS') {
      return { problem: `builds to more than ${YAML_LIMITS.bytes / 2 ** 20} MiB`, fix: 'split the folder' };
    }
    if (status === 0) return { objects: parseYamlValues(stdout, shownCommand) as KubernetesObject[] };
    const cause = code ?? SAFE_CAUSES.exec(stderr)?.[0];
    return {
      problem: `kustomize cannot build it${cause ? `: ${cause}` : ''}`,
      fix: `run "${shownCommand}" for its whole message, which is not shown here because it may quote a secret`,
    };
  }
  return { problem: 'needs kustomize or kubectl, and neither is on the PATH', fix: 'install either one' };
}
