import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { FleetAppProps } from '../../../lib';
import { describeObject } from '../../../lib/kernel/kubernetes';
import type { TreeDiff } from '../../../lib/review/diff/model';
import { buildOf, contentOf, DATABASE_CRD, OBJECTS, type World } from '../../support/commits';
import { flotilla } from '../../support/output';
import { type Cluster, PATIENCE_MS } from '../flux/cluster';
import { Project } from '../flux/project';
import { API_SERVER, needs, tempFolder } from '../support';

const CHARTS = join(__dirname, '../fixtures/charts');
const KINDS = Object.values(OBJECTS).map((make) => make('any'));

/** A real engine, as far as these tests drive it. */
export interface RealEngine {
  readonly name: string;
  readonly programs: readonly string[];
  readonly delivery: FleetAppProps['delivery'];
  install(project: Project, cluster: Cluster): Promise<void>;
  /** Has the engine take the commit, and gives what it is still busy with. */
  deliver(project: Project, cluster: Cluster, revision: string): Promise<() => Promise<string[]>>;
  /** What the engine does not report as ready. */
  unhealthy(cluster: Cluster): Promise<string[]>;
  /** Whether the engine has tried this release, and failed. */
  hasFailed(cluster: Cluster, release: string): Promise<boolean>;
}

/** Pushes worlds to a cluster, and compares what happens there with what `flotilla diff` has said. */
export class Driver {
  readonly project = new Project();
  cluster!: Cluster;
  /** The last tree that the cluster has fully applied. */
  private applied?: string;
  private readonly protectedUids = new Map<string, string>();
  /** What may have been deleted on a move. The engine makes it again in its own time. */
  private readonly unsure = new Set<string>();
  private readonly releaseOf = new Map<string, string>();

  constructor(private readonly engine: RealEngine) {}

  get dist(): string {
    return join(this.project.folder, 'dist');
  }

  async start(): Promise<void> {
    await this.project.mirror.start([], [join(CHARTS, 'store-1.0.0')]);
    this.cluster = await this.project.newCluster();
    await this.cluster.api.apply(DATABASE_CRD);
    await this.engine.install(this.project, this.cluster);
  }

  synth(world: World): void {
    const { project, engine } = this;
    project.synth(buildOf(world), { delivery: engine.delivery, gitUrl: `http://${project.mirror.host}/fleet.git` });
  }

  /** `flotilla diff`, from what the cluster runs to the tree on disk. */
  async diff(): Promise<TreeDiff & { status: number }> {
    const args = ['--format', 'json', '--strict', '--offline', '--charts', CHARTS];
    const { stdout, status, stderr } = await flotilla('diff', this.applied ?? this.dist, this.dist, ...args);
    expect(stderr).toBe('');
    return { ...JSON.parse(stdout), status };
  }

  /** Pushes the tree on disk, and waits for the engine. */
  async push(): Promise<void> {
    await this.cluster.until(await this.engine.deliver(this.project, this.cluster, await this.project.push()));
    if (this.applied) rmSync(this.applied, { recursive: true });
    this.applied = tempFolder();
    cpSync(this.dist, this.applied, { recursive: true });
  }

  /** Commits a world. With `failing`, a commit in which that release cannot be installed goes first. */
  async commit(world: World, failing?: string): Promise<TreeDiff & { status: number }> {
    const before = await this.live();
    if (failing) {
      this.synth({ ...world, items: { ...world.items, [failing]: { ...world.items[failing]!, broken: true } } });
      await this.engine.deliver(this.project, this.cluster, await this.project.push());
      await this.cluster.until(async () => ((await this.engine.hasFailed(this.cluster, failing)) ? [] : [failing]));
    }
    this.synth(world);
    const diff = await this.diff();
    await this.push();
    // As a user would, where diff says "to make sure".
    for (const { fate, removal, subject } of diff.changes) {
      const isRelease = subject.startsWith('HelmRelease');
      if (fate === 'maybe-deleted' && removal && isRelease) await this.cluster.shell(removal, this.project.folder);
    }
    await this.compare(before, diff, world, failing);
    return diff;
  }

  /** The UID of every object of the kinds that worlds have. */
  async live(): Promise<Map<string, string>> {
    const lists = await Promise.all(KINDS.map(({ apiVersion, kind }) => this.cluster.api.list(apiVersion, kind)));
    const objects = lists.flat().filter(({ metadata }) => !metadata.deletionTimestamp);
    return new Map(objects.map((object) => [describeObject(object), object.metadata.uid]));
  }

  async compare(before: Map<string, string>, { changes }: TreeDiff, world: World, failing?: string): Promise<void> {
    const after = await this.live();
    const fateOf = (subject?: string) => changes.find((one) => one.subject === subject && one.fate)?.fate;
    const wrong: string[] = [];
    for (const [subject, uid] of before) {
      const release = this.releaseOf.get(subject);
      const fate = fateOf(subject) ?? fateOf(release);
      const isProtected = this.protectedUids.has(subject);
      if (fate === 'maybe-deleted' && !isProtected) this.unsure.add(subject);
      else if (fate === 'deleted' ? after.has(subject) : after.get(subject) !== uid) {
        // A failed install is uninstalled before the next attempt.
        const isRetried = release === `HelmRelease web/${failing}` && !isProtected && fate !== 'deleted';
        if (!isRetried)
          wrong.push(
            `${subject}: diff said ${fate ?? 'nothing'}, and it is ${after.get(subject) === uid ? 'there' : 'gone'}`,
          );
      }
    }
    for (const [subject, uid] of this.protectedUids) {
      if (after.get(subject) !== uid) wrong.push(`${subject} is protected, and was deleted`);
    }
    for (const { object, isProtected, release } of contentOf(world)) {
      const subject = describeObject(object);
      const uid = after.get(subject);
      const mayLack = this.unsure.has(subject) || fateOf(`HelmRelease web/${release}`) === 'maybe-deleted';
      if (!uid && !mayLack) wrong.push(`${subject} is in the tree, and not on the cluster`);
      if (uid && isProtected) this.protectedUids.set(subject, uid);
      else this.protectedUids.delete(subject);
      if (release) this.releaseOf.set(subject, `HelmRelease web/${release}`);
    }
    for (const [subject, release] of this.releaseOf) {
      // What a chart has left behind is no longer its release's.
      const isRendered = contentOf(world).some(({ object }) => describeObject(object) === subject);
      if (!isRendered && (this.protectedUids.has(subject) || fateOf(release))) this.releaseOf.delete(subject);
    }
    expect(wrong).toEqual([]);
    expect(this.project.mirror.outside).toEqual([]);
  }
}

/** Tests that each get a new cluster. They are skipped by name without the engine's programs on PATH. */
export function withDriver(engine: RealEngine, name: string, body: (driver: Driver) => Promise<void>): void {
  const programs = [...engine.programs, ...API_SERVER, 'helm', 'kustomize', 'kubectl', 'git'];
  const run = async () => {
    const driver = new Driver(engine);
    try {
      await driver.start();
      await body(driver);
    } finally {
      await driver.project.stop();
    }
  };
  needs({ programs, data: true }).test(`${engine.name}: ${name}`, run, 2 * PATIENCE_MS);
}
