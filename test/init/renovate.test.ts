import { RE2JS } from 're2js';
import { renovateConfig } from '../../lib/init/renovate';
import { chartsWithOneRepository } from '../charts/clusters';

const { customManagers, packageRules } = JSON.parse(renovateConfig());

/** Renovate's recursive strategy, with its engine: each pattern searches what the one before has matched. */
function found(text: string) {
  const matches = (source: string, within: string, groups: string[]) => {
    const matcher = RE2JS.compile(source).matcher(within);
    const all: (string | null)[][] = [];
    while (matcher.find()) all.push([matcher.group(), ...groups.map((name) => matcher.group(name))]);
    return all;
  };
  const [outer, inner] = customManagers[0].matchStrings;
  return matches(outer, text, [])
    .flatMap(([block]) => matches(inner, block!, ['depName', 'currentValue', 'registryUrl', 'registry']))
    .map((groups) => groups.slice(1).filter(Boolean).join(' '));
}

test('the patterns find the exact versions under charts, and nothing else', () => {
  const program = `kubernetesVersion: '1.34.1',
    props: { charts: { loki: '18.11.0', "cert-manager": "v1.21.1" } },
    charts: {\r
      'crd.projectcalico.org.v1': 'v3.32.1', // for now\r
      podinfo: '6.9.0', // https://charts.example.com/a\r
      shop: '2.1.0-rc.1' // oci://registry.example.com/charts/\r
      open: '6.x',
    }, other: { tag: '1.2.3' }`;
  expect(found(program)).toEqual([
    'loki 18.11.0',
    'cert-manager v1.21.1',
    'crd.projectcalico.org.v1 v3.32.1',
    'podinfo 6.9.0 https://charts.example.com/a',
    'shop 2.1.0-rc.1 registry.example.com/charts',
  ]);
});

test('each chart of ours has a rule with its repository', () => {
  for (const { name, repository } of chartsWithOneRepository()) {
    const rule = packageRules.find(({ matchDepNames }) => matchDepNames[0] === name);
    expect(rule.registryUrls ? `${rule.registryUrls[0]}/${name}` : `oci://${rule.overridePackageName}`).toBe(
      `${repository}/${name}`,
    );
  }
});
