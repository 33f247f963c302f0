import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { create } from 'tar';
import { toYaml } from '../../../lib/base/yaml/writer';
import { configMap, treeWith } from '../../support/bundles';
import { repositoryWith } from '../../support/git';
import { API_SERVER, needs } from '../support';
import { compareWithFleet } from './both-deliveries';
import { documentsIn, echoChart } from './corpus';
import { RealFleet } from './real-fleet';

/** Holds `<name>/objects.yaml`, with Clusters and GitRepos, and beside it that repository's checkout. */
const FOLDER = process.env.FLOTILLA_TEST_FLEET_REPOSITORIES;
const ADDRESS = /:\/\/|^git(hub\.com\/|@|::)/;

/** A copy in which each address leads to loopback. A chart that the repository does not hold itself is the echo. */
async function servedLocally(source: string, { mirror }: RealFleet): Promise<string> {
  const copy = join(treeWith({}), basename(source));
  // Fleet 0.16.1 finds no file in a bundle whose folder is a link.
  await cp(source, copy, { recursive: true, dereference: true });
  const files = readdirSync(copy, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const named = (pattern: RegExp) => files.filter((file) => pattern.test(basename(file)));
  const archiveOf = async (url: string) => {
    const held = named(/^Chart\.yaml$/).find((file) => basename(url).startsWith(`${documentsIn(file)[0]?.name}-`));
    if (!held) return `http://${mirror.host}/charts/echo-1.0.0.tgz`;
    return mirror.serve(
      basename(url),
      await create({ gzip: true, cwd: dirname(dirname(held)) }, [basename(dirname(held))]).concat(),
    );
  };
  for (const file of named(/^fleet\.ya?ml$/)) {
    const fields = JSON.parse(JSON.stringify(documentsIn(file)[0] ?? {}));
    const before = JSON.stringify(fields);
    const hasRepo = Boolean(fields.helm?.repo);
    for (const { helm } of [fields, ...(fields.targetCustomizations ?? [])].filter((layer) => layer.helm)) {
      // Only a cluster has these, and a dry run reads none.
      helm.valuesFrom = undefined;
      if (helm.repo || hasRepo || /^oci:/.test(helm.chart) || (helm.version && !helm.chart)) {
        if (helm.repo || helm.chart || helm.version)
          Object.assign(helm, { repo: `http://${mirror.host}/charts`, chart: 'echo', version: '1.0.0' });
      } else if (ADDRESS.test(helm.chart ?? '')) {
        helm.chart = /\.tgz$/.test(helm.chart)
          ? await archiveOf(helm.chart)
          : `git::http://${mirror.host}/fleet.git//echo`;
      }
    }
    // Fleet skips these up to 0.14, and the one at hand refuses the repository.
    fields.dependsOn &&= fields.dependsOn.filter(({ name, selector }: any) => name || selector);
    if (JSON.stringify(fields) !== before) writeFileSync(file, toYaml(fields));
  }
  for (const file of named(/^kustomization\.ya?ml$/)) {
    const served = (url: string) =>
      mirror.serve(basename(url), toYaml(configMap('downloaded', { from: basename(url) })));
    writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<=^\s*- )https:\/\/\S+\.yaml$/gm, served));
  }
  return copy;
}

if (!FOLDER) test.skip('whole Fleet repositories [absent: FLOTILLA_TEST_FLEET_REPOSITORIES]', () => {});
else {
  needs({ data: true, programs: [...API_SERVER, 'fleet', 'helm', 'kustomize', 'git'] }).describe(
    'whole Fleet repositories',
    () => {
      const charts = repositoryWith(echoChart('echo')).root;
      const fleet = new RealFleet(charts);
      beforeAll(() => fleet.start([join(charts, 'echo')]), 300_000);
      afterAll(() => fleet.stop());

      test.each(readdirSync(FOLDER).filter((name) => existsSync(join(FOLDER, name, 'objects.yaml'))))(
        "%s gives each cluster Fleet's own objects, with both deliveries",
        async (name) => {
          const [checkout] = readdirSync(join(FOLDER, name), { withFileTypes: true }).filter((entry) =>
            entry.isDirectory(),
          );
          const copy = await servedLocally(join(FOLDER, name, checkout.name), fleet);
          const { deployments, objects, faults } = await compareWithFleet(
            fleet,
            copy,
            documentsIn(join(FOLDER, name, 'objects.yaml')),
          );
          console.log(`${name}: ${deployments} deployments, ${objects} objects`);
          expect([objects > 0, faults, fleet.mirror.outside.splice(0)]).toEqual([
            true,
            { flux: [], 'rancher-fleet': [] },
            [],
          ]);
        },
        3_600_000,
      );
    },
  );
}
