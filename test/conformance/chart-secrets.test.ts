import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { Release, Unit } from '../../lib';
import { leafPaths, valueAt } from '../../lib/base/json';
import { withValue } from '../../lib/base/with-value';
import { synthConstruct } from '../../lib/testing';
import { canariesIn, canary } from '../secrets/canaries';
import { filesIn } from '../support/folders';
import { CHARTS, dataPath, needs } from './support/needs';

type Path = readonly (string | number)[];

/** Apart from the product's own rule, which this test judges. */
const SECRET_KEY =
  /(password|passphrase|token|psk|(client|cookie)_?secret|(api|secret|secret_?access|account|license)_?key)$/i;
/** Keys that name a Secret, or a key in one. */
const REFERENCE = /existing|passwordSecretKey$|automount/i;
/** What charts put into a Secret beside the secrets themselves. A config is judged by the keys inside it. */
const PUBLIC =
  /(cert|crt|ca|certificate|user|username|id|name|server|namespace|url|host|bundle|region|resourcegroup|vmtype|\.config)$/i;

/** The paths at which a canary, planted in a release of ours, is in the tree or fails to reach a Secret. */
function mishandled(paths: readonly Path[]): string[] {
  const mark = (path: Path) => canary(path.join('.'));
  const values = paths.reduce((all: any, path) => withValue(all, path, mark(path)), {});
  const chart = { repository: 'https://charts.example.com', name: 'chart', version: '1.0.0' };
  const cluster = synthConstruct(
    (scope) => new Release(new Unit(scope, 'a', { foreign: false }), 'a', { namespace: 'a', chart, values }),
  );
  const [leaked, kept] = [
    canariesIn([...cluster.files.values()].join()),
    canariesIn(JSON.stringify(cluster.model.literalSecrets)),
  ];
  return paths
    .filter((path) => leaked.includes(mark(path)) || !kept.includes(mark(path)))
    .map((path) => path.join('.'));
}

function keysOfValues(file: string): Path[] {
  const values = existsSync(file) ? parse(readFileSync(file, 'utf8'), { uniqueKeys: false }) : {};
  return leafPaths(values).filter(
    (path) =>
      typeof valueAt(values, ...path) !== 'boolean' &&
      SECRET_KEY.test(String(path.at(-1))) &&
      !REFERENCE.test(path.join('.')),
  );
}

function judge(keys: [chart: string, paths: Path[]][], atLeast: number) {
  expect(keys.flatMap(([, paths]) => paths).length).toBeGreaterThan(atLeast);
  expect(keys.flatMap(([chart, paths]) => mishandled(paths).map((path) => `${chart}: ${path}`))).toEqual([]);
}

needs({ data: true }).test(
  "a literal at a secret key of a pinned chart's values reaches a Secret, and not the tree",
  () => {
    const folder = dataPath('upstream/charts');
    judge(
      readdirSync(folder).map((chart) => [chart, keysOfValues(join(folder, chart, 'values.yaml'))]),
      30,
    );
  },
);

needs({ charts: true }).test('so does every value that a template encodes for a Secret, in subcharts too', () => {
  const charts = readdirSync(CHARTS ?? '').filter((chart) => existsSync(join(CHARTS ?? '', chart, 'Chart.yaml')));
  const encoded = (chart: string): Path[] => {
    const lines = Object.entries(filesIn(join(CHARTS ?? '', chart))).flatMap(([file, text]) => {
      const prefix = [...file.matchAll(/(?:^|\/)charts\/([^/]+)/g)].map(([, name]) => name);
      return [...text.matchAll(/\.Values\.([\w.]+)\)? *(?:\| *(?:quote|toString|trim) *)*\| *b64enc/g)].map(
        ([, path]) => [...prefix, path].join('.'),
      );
    });
    return [...new Set(lines)].filter((path) => !PUBLIC.test(path)).map((path) => path.split('.'));
  };
  judge(
    charts.map((chart) => [chart, encoded(chart)]),
    30,
  );
});
