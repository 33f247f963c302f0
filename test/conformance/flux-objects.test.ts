import { ClusterChart, Release, Unit } from '../../lib';
import { parseObjects } from '../../lib/engines/parse-objects';
import { synthOne } from '../../lib/testing';
import { API_SERVER, FLUX_FLOOR, install, needs, renderAvailable, withApiServer } from './support';

/** Every form of Flux object that we write. */
function everyForm(spec = {}) {
  const files = new Map([['Chart.yaml', 'apiVersion: v2\nname: own\nversion: 1.0.0\n']]);
  const charts = {
    https: { repository: 'https://charts.example.com', name: 'app', version: '1.x', secretName: 'login' },
    oci: { repository: 'oci://registry.example.com/charts', name: 'app' },
    git: { gitUrl: 'https://git.example.com/app', ref: { tag: 'v1' }, path: 'chart', secretName: 'login' },
    local: { name: 'own', files },
  };
  const build = (app) => {
    const cluster = new ClusterChart(app, 'test', {});
    for (const [name, chart] of Object.entries(charts)) {
      const unit = new Unit(cluster, name, name === 'git' ? { holdsData: 'the data', dependsOn: ['https'] } : {});
      new Release(unit, name, { namespace: 'apps', chart, templatesCrds: name === 'oci', values: { a: null }, spec });
    }
    const sealed =
      'apiVersion: v1\nkind: Secret\nmetadata: {name: login, namespace: default}\nsops: {version: 3.9.0}\n';
    new Unit(cluster, 'sealed').info.sopsFiles.set('login.yaml', sealed);
  };
  return synthOne('test', build, { gitUrl: 'https://git.example.com/fleet' });
}

needs({ data: true, programs: [...API_SERVER, 'helm'] }).describe('Flux objects', () => {
  test.each([
    ['the newest CRDs', '', []],
    ['the CRDs of Flux 2.3, but for two fields of 2.6', FLUX_FLOOR, [expect.stringContaining('disableTakeOwnership')]],
  ])('pass %s', (_, folder, objections) =>
    withApiServer(async (server) => {
      const cluster = everyForm();
      const { problems, withoutCrd } = await install(await renderAvailable(cluster), server, folder);
      expect([...problems, ...withoutCrd]).toEqual([]);
      for (const name of ['source.yaml', 'root.yaml']) {
        const [object] = parseObjects(String(cluster.files.get(`test/bootstrap/${name}`)), name);
        expect(await server.apply(object)).toBeUndefined();
      }
      // A field of Flux 2.5 shows that the server has the CRDs that it is said to have.
      const later = everyForm({ install: { disableTakeOwnership: true } }).find('HelmRelease', 'https');
      expect([await server.apply(later)].filter(Boolean)).toEqual(objections);
    }),
  );
});
