import { appendFileSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { toYaml } from '../../../lib/base/yaml/writer';
import { configMap, treeWith } from '../../support/bundles';
import { filesIn } from '../../support/folders';
import { flotilla } from '../../support/output';
import { Mirror } from '../flux/mirror';
import { needs } from '../support';
import { echoChart } from './corpus';

needs({ programs: ['helm', 'kustomize'] }).test(
  'lock fetches a download once, and synth holds it to its checksum',
  async () => {
    const mirror = new Mirror('');
    await mirror.start([], [treeWith(echoChart('.'))]);
    try {
      const url = mirror.serve('crds.yaml', toYaml(configMap('first')));
      const root = treeWith({
        'chart/fleet.yaml': { helm: { chart: `http://${mirror.host}/charts/echo-1.0.0.tgz` } },
        'plain/fleet.yaml': '',
        'plain/kustomization.yaml': { resources: [url] },
      });
      const out = join(treeWith({}), 'dist');
      const synth = () => flotilla('synth', root, '--out', out);
      const manifests = () => filesIn(out)['local/units/bundle-plain/manifests.yaml'];
      expect((await synth()).stderr.match(/has to be downloaded.*\n.*run flotilla lock/g)).toHaveLength(2);
      expect([(await flotilla('lock', root, '--offline')).status, existsSync(join(root, 'flotilla.lock'))]).toEqual([
        1,
        false,
      ]);

      expect((await flotilla('lock', root)).status).toBe(0);
      mirror.serve('crds.yaml', toYaml(configMap('second')));
      expect((await flotilla('lock', root, '--offline')).stdout).toContain('is up to date');
      expect([(await synth()).status, manifests()]).toEqual([0, expect.stringContaining('first')]);
      expect((await flotilla('verify', out, '--offline')).status).toBe(0);

      const folder = join(root, 'flotilla.downloads');
      const file = join(folder, readdirSync(folder).find((name) => name.startsWith('crds.yaml.')) ?? '');
      appendFileSync(file, '# edited\n');
      expect((await synth()).stderr).toContain('is not what flotilla.lock pins');
      rmSync(file);
      expect((await flotilla('lock', root)).stderr).toContain('is no longer what flotilla.lock pins');
      expect((await flotilla('lock', root, '--update', url)).status).toBe(0);
      expect([(await synth()).status, manifests()]).toEqual([0, expect.stringContaining('second')]);
    } finally {
      mirror.stop();
    }
  },
  300_000,
);
