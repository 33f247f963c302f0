import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FleetApp, FleetAppProps } from '../../../lib';
import type { Inventory } from '../../../lib/kernel/inventory';
import { secretObject } from '../../../lib/kernel/secrets/secrets';
import { run } from '../../../lib/review/programs';
import { synthApp } from '../../../lib/testing';
import { flotilla, synthTo } from '../../support/output';
import { API_SERVER, chartsOf, needs, tempFolder } from '../support';
import { Cluster, CONTROLLERS, PATIENCE_MS } from './cluster';
import { Mirror } from './mirror';

export type Build = (app: FleetApp) => void;
type Steps = (project: Project, step: (name: string, body: () => Promise<void>) => void) => void;

/** A user's repository, and the commands that docs/day-0.md has them run in it. */
export class Project {
  readonly folder = tempFolder();
  readonly mirror = new Mirror(this.folder);
  private readonly clusters: Cluster[] = [];

  async newCluster(): Promise<Cluster> {
    const cluster = new Cluster(this.mirror);
    this.clusters.push(cluster);
    await cluster.start();
    return cluster;
  }

  synth(build: Build, source: FleetAppProps = { gitUrl: `http://${this.mirror.host}/fleet.git` }): void {
    const props = {
      chartRepository: `http://${this.mirror.host}/charts`,
      sealed: join(this.folder, 'sealed'),
      ...source,
    };
    const { stderr } = synthTo(join(this.folder, 'dist'), build, props);
    expect(stderr).not.toMatch(/^error/m);
  }

  async secrets(command: 'generate' | 'seal'): Promise<void> {
    const result = await flotilla(
      'secrets',
      command,
      join(this.folder, 'dist'),
      '--sealed',
      join(this.folder, 'sealed'),
    );
    expect(result).toMatchObject({ status: 0, stderr: '' });
  }

  /** Saves a Secret that cannot be random beside the generated ones. */
  saveSecret(cluster: string, namespace: string, name: string, text: Record<string, string>): void {
    const secret = secretObject(namespace, name, undefined, text);
    writeFileSync(join(this.folder, 'dist.secrets', cluster, `${name}.json`), JSON.stringify(secret));
  }

  async makeKey(cluster: string): Promise<void> {
    mkdirSync(join(this.folder, 'sealed', cluster), { recursive: true });
    const script = `age-keygen -o ${cluster}.agekey && age-keygen -y ${cluster}.agekey > sealed/${cluster}/recipients.txt`;
    await run('sh', ['-c', script], { cwd: this.folder });
  }

  /** Commits, and gives the commit's id. */
  async push(): Promise<string> {
    const git = (...args: string[]) =>
      run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: this.folder });
    writeFileSync(join(this.folder, '.gitignore'), '*.agekey\n');
    await git('init', '--initial-branch=main');
    await git('config', 'gc.auto', '0');
    await git('add', '--all');
    await git('commit', '--allow-empty', '--message=tree');
    return (await git('rev-parse', 'HEAD')).trim();
  }

  inventory(cluster: string): Inventory {
    return JSON.parse(readFileSync(join(this.folder, 'dist', cluster, 'inventory.json'), 'utf8'));
  }

  units(cluster: string): string[] {
    return this.inventory(cluster).units.map(({ name }) => name);
  }

  async stop(): Promise<void> {
    for (const cluster of this.clusters) await cluster.stop();
    this.mirror.stop();
  }
}

/** Tests that go on from each other, in one project. They are skipped by name without Flux's controllers on PATH. */
export function withRealFlux(name: string, builds: readonly Build[], steps: Steps): void {
  const charts = builds.flatMap((build) => synthApp(build).flatMap(chartsOf));
  const programs = [...CONTROLLERS, ...API_SERVER, 'kubectl', 'git', 'helm', 'kustomize', 'sops', 'age-keygen'];
  needs({ programs, data: true, charts }).describe(name, () => inOneProject(charts, steps));
}

/** Registers steps, of which each starts where the one before has ended. */
export function inOneProject(charts: Parameters<Mirror['start']>[0], steps: Steps): void {
  const project = new Project();
  let broken = false;
  beforeAll(() => project.mirror.start(charts), PATIENCE_MS);
  afterAll(() => project.stop());
  steps(project, (title, body) =>
    test(
      title,
      async () => {
        if (broken) throw new Error('An earlier step failed');
        broken = true;
        await body();
        expect(project.mirror.outside).toEqual([]);
        broken = false;
      },
      PATIENCE_MS,
    ),
  );
}
