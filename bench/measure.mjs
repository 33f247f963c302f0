import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A whole process and its children, by GNU time: CPU and wall seconds, and the peak memory in MiB. */
export function measure(command, cwd) {
  const log = join(cwd, 'time.txt');
  const args = ['-f', '%U %S %e %M', '-o', log, ...command.map(String)];
  const { status, stderr, error } = spawnSync('time', args, {
    cwd,
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`${command.slice(0, 3).join(' ')} failed: ${error ?? stderr}`);
  const [user, system, wall, kibibytes] = readFileSync(log, 'utf8').split(' ').map(Number);
  return { cpu: user + system, system, wall, mebibytes: kibibytes / 1024 };
}

/** The run with the median CPU time. */
export function median(runs) {
  return runs.toSorted((a, b) => a.cpu - b.cpu)[Math.floor(runs.length / 2)];
}
