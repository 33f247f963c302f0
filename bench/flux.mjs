import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The seconds from a commit to Ready, by the number of clusters in the repository. Empty without Flux's controllers. */
export function measureFlux(folder) {
  const result = join(folder, 'flux.json');
  const config = {
    transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022' } }] },
    testMatch: ['<rootDir>/bench/flux-commit.ts'],
  };
  execFileSync('npx', ['--no', '--', 'jest', '--config', JSON.stringify(config)], {
    cwd: join(import.meta.dirname, '..'),
    env: { ...process.env, FLOTILLA_BENCH_RESULT: result },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  return existsSync(result) ? JSON.parse(readFileSync(result, 'utf8')) : {};
}
