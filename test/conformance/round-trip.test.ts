import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { Release, Unit } from '../../lib';
import { synthConstruct } from '../../lib/testing';
import { API_SERVER, needs, realCrd, render, tempFolder, withApiServer, writeTree } from './support';

const AWKWARD = [
  ...['on', 'Off', 'y', 'N', 'yes', 'true', 'null', 'Null', '~', '', ' ', '=', '<<', '-', '---', '...', '? a', '- a'],
  ...['0o755', '0755', '0x1F', '0b11', '1e3', '1_e3', '1_000', '1.0', '1.10', '+1', '.5', '.inf', '.NaN', '1:30'],
  ...['2024-1-1', '2024-01-01', '2024-01-01T00:00:00Z', '12345678901234567890'],
  ...['\ttab', '\ttab\nsecond', 'a\n\tb\n', ' lead\nnext', 'trail \nnext', 'a\n\n', '\n', 'a\r\nb', 'a\n---\nb\n'],
  ...['a: b', 'a #b', '#a', '*a', '&a', '!a', '%a', '@a', '`a', '|', '>', '{{ a }}', '${a}', '[a]', `'"`, '\\n'],
  ...['é', '日本', '🙂', 'a\u00a0b', 'a\u2028b', '\ufeffa', 'a\u001bb'],
];
const piece = fc.constantFrom(...AWKWARD);
const texts = [...AWKWARD, ...fc.sample(fc.string({ unit: piece, maxLength: 3 }), { seed: 1, numRuns: 200 })];
const values = {
  texts,
  // Kustomize takes a key `<<` for a merge, quoted or not.
  keys: Object.fromEntries(AWKWARD.filter((key) => key !== '<<').map((key) => [key, key])),
  kept: { nothing: null, no: false, zero: 0, half: 0.5, map: {}, list: [], inList: [null, { nothing: null }] },
};
const data = Object.fromEntries(texts.map((text, index) => [`key-${index}`, text]));
const files = new Map([
  ['Chart.yaml', 'apiVersion: v2\nname: echo\nversion: 1.0.0\n'],
  ['values.yaml', 'removed: default\nleft: default\n'],
  [
    'templates/echo.yaml',
    'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: echo}\ndata:\n  values: {{ toJson .Values | b64enc }}\n',
  ],
]);
const cluster = synthConstruct((scope) => {
  const unit = new Unit(scope, 'awkward');
  unit.add({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'awkward', namespace: 'default' }, data });
  new Release(unit, 'awkward', {
    namespace: 'default',
    chart: { name: 'echo', files },
    values: { ...values, removed: null },
  });
});

describe('awkward strings and nulls come back unchanged', () => {
  needs({ data: true, programs: [...API_SERVER, 'kubectl', 'kustomize'] }).test(
    'from an API server, through kubectl and through kustomize',
    () =>
      withApiServer(async (server) => {
        const unit = join(writeTree(cluster), 'test/units/awkward');
        await server.apply(await realCrd('helm.toolkit.fluxcd.io/HelmRelease'));
        const flags = [
          `--kubeconfig=${server.kubeconfig}`,
          `--cache-dir=${tempFolder()}`,
          '--dry-run=server',
          '-o=json',
        ];
        const stored = (file: string, input?: Buffer) => {
          const output = execFileSync('kubectl', ['apply', '--server-side', ...flags, '-f', file], { input });
          const byKind = Object.fromEntries(JSON.parse(String(output)).items.map((item) => [item.kind, item]));
          return { data: byKind.ConfigMap.data, values: byKind.HelmRelease.spec.values };
        };
        // A local chart's release also has a null for the line with which the chart's digest is stamped into it.
        const [stamp = ''] = /flotilla-chart-\w+/.exec(readFileSync(join(unit, 'manifests.yaml'), 'utf8')) ?? [];
        const expected = { data, values: { ...values, removed: null, [stamp]: null } };
        expect(stored(join(unit, 'manifests.yaml'))).toEqual(expected);
        expect(stored('-', execFileSync('kustomize', ['build', unit]))).toEqual(expected);
      }),
  );

  needs({ programs: ['helm'] }).test('in a chart, where a null removes the default', async () => {
    const seen = JSON.parse(
      Buffer.from((await render(cluster)).find('ConfigMap', 'echo').data.values, 'base64').toString(),
    );
    expect(seen).toMatchObject({ texts, keys: values.keys, left: 'default' });
    expect(seen).not.toHaveProperty('removed');
  });
});
