import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 180_000;

/** Servers that a test starts, with their logs in a folder. */
export class Programs {
  private readonly processes: ChildProcess[] = [];

  constructor(private readonly folder: string) {}

  /** Returns once the program has logged that it holds its port, so that nothing else is ever dialled there. */
  async launch(
    command: string | readonly string[],
    bound: string,
    flags: Record<string, unknown>,
    env?: NodeJS.ProcessEnv,
  ): Promise<void> {
    const [program = '', ...first] = [command].flat();
    const log = join(this.folder, `${program}.log`);
    const output = openSync(log, 'w');
    const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
    const child = spawn(program, [...first, ...args], { stdio: ['ignore', output, output], env });
    closeSync(output);
    this.processes.push(child);
    await once(child, 'spawn');
    await until(program, () => {
      const written = readFileSync(log, 'utf8');
      if (child.exitCode !== null) throw new Error(`${program} ended:\n${written.slice(-2000)}`);
      return written.includes(bound);
    });
  }

  async stop(): Promise<void> {
    const running = this.processes.filter((child) => child.pid && child.exitCode === null && !child.signalCode);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function until(what: string, check: () => unknown, patienceMs = PATIENCE_MS): Promise<void> {
  const deadline = Date.now() + patienceMs;
  while (!(await check())) {
    if (Date.now() > deadline) throw new Error(`${what} did not become ready`);
    await sleep(50);
  }
}
