import { spawnSync } from 'node:child_process';
import { tempFolder } from '../support';

/** Series by name, each as its first value or as `<first>+<step a minute>`. `a then b` changes from one to the other after ten minutes. */
export type Series = Record<string, number | string>;

export function promtool(files: Record<string, unknown>, ...args: string[]): string {
  const cwd = tempFolder(Object.entries(files).map(([name, content]) => [name, JSON.stringify(content)]));
  const { status, stdout, stderr } = spawnSync('promtool', args, { cwd, encoding: 'utf8' });
  return status === 0 ? 'passed' : stdout + stderr;
}

export interface Scenario {
  series: Series;
  /** The names of all the alerts that fire at its end. */
  firing: readonly string[];
}

/** Says `passed`, or what fired instead. Rules are evaluated every five minutes, which keeps hundreds of them quick. */
export function evaluate(rules: readonly object[], minutes: number, scenarios: readonly Scenario[]): string {
  const expand = (values: number | string) => {
    const [first, later] = String(values).split(' then ');
    return later === undefined ? `${first}x${minutes}` : `${first}x10 ${later}x${minutes}`;
  };
  const tests = scenarios.map(({ series, firing }) => ({
    interval: '1m',
    input_series: Object.entries(series).map(([name, values]) => ({ series: name, values: expand(values) })),
    promql_expr_test: [
      {
        expr: 'group by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: `${minutes}m`,
        exp_samples: firing.map((name) => ({ labels: `{alertname="${name}"}`, value: 1 })),
      },
    ],
  }));
  const files = {
    'rules.yaml': { groups: [{ name: 'all', rules }] },
    'tests.yaml': { rule_files: ['rules.yaml'], evaluation_interval: '5m', tests },
  };
  return promtool(files, 'test', 'rules', 'tests.yaml');
}
