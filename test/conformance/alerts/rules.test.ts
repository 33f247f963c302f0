import { panelQueriesIn, rulesIn, watchedClusters } from '../../support/alerting';
import { needs } from '../support';
import { CASES } from './cases';
import { evaluate, promtool } from './promtool';

const objects = watchedClusters().flatMap((cluster) => cluster.objects);
const rules = [...new Map(rulesIn(objects).map((rule) => [`${rule.alert} ${rule.expr}`, rule])).values()];

test('every alert of ours has a case', () => {
  expect([...new Set(rules.map(({ alert }) => alert))].sort()).toEqual(Object.keys(CASES).sort());
});

needs({ programs: ['promtool'] }).describe('promtool', () => {
  test.each(rules)('$alert fires on its failure, and not without', (rule) => {
    const job = /job="([^"]+)"/.exec(rule.expr)?.[1] ?? '';
    const [firing, quiet, minutes] = JSON.parse(JSON.stringify(CASES[rule.alert]).replaceAll('JOB', job));
    const scenarios = [
      { series: firing, firing: [rule.alert] },
      { series: quiet, firing: [] },
    ];
    expect(evaluate([rule], minutes ?? 150, scenarios)).toBe('passed');
  });

  test('takes the query of every panel of ours', () => {
    const queries = panelQueriesIn(objects).map((expr, index) => ({ record: `panel_${index}`, expr }));
    expect(queries.length).toBeGreaterThan(100);
    expect(
      promtool({ 'rules.yaml': { groups: [{ name: 'all', rules: queries }] } }, 'check', 'rules', 'rules.yaml'),
    ).toBe('passed');
  });
});
