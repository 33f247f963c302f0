import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { toData } from '../../../lib/bundles/template/data';
import { FUNCTIONS } from '../../../lib/bundles/template/functions';
import { writeAsGo } from '../../../lib/bundles/template/go-yaml';
import { TemplateError } from '../../../lib/bundles/template/limits';
import { parseTemplate } from '../../../lib/bundles/template/parse';
import { runTemplate } from '../../../lib/bundles/template/run';
import { folderWith } from '../../support/folders';
import { CONTEXT } from '../../support/templates';
import { needs } from '../support';

/** What an expression of Helm's gives for each input, in one run; its complaint if any fails. */
function byHelm(expression: string, inputs: readonly unknown[]): string[] | string {
  const chart = folderWith({
    'Chart.yaml': 'apiVersion: v2\nname: t\nversion: 1.0.0\n',
    'data.json': JSON.stringify({ context: CONTEXT, inputs }),
    'templates/t.yaml': `{{ $data := .Files.Get "data.json" | fromJson }}a:\n{{ range $data.inputs }}- "={{ ${expression} | b64enc }}"\n{{ end }}`,
  });
  const { status, stdout, stderr } = spawnSync('helm', ['template', chart], { encoding: 'utf8', maxBuffer: 2 ** 26 });
  if (status !== 0) return stderr;
  return [...stdout.matchAll(/^- "=(.*)"$/gm)].map(([, text]) => Buffer.from(text, 'base64').toString());
}

// The templates here are written with « and », which each engine gets as its own delimiters. Helm has a fromJson of its
// own, and sprig's only as mustFromJson.
const helms = (templates: readonly string[]) =>
  byHelm(
    'tpl . (deepCopy $data.context)',
    templates.map((text) => text.replaceAll('«', '{{').replaceAll('»', '}}').replaceAll('fromJson', 'mustFromJson')),
  );

function ours(template: string): string | undefined {
  try {
    const text = template.replaceAll('«', () => '${').replaceAll('»', '}');
    // Helm takes this mark out.
    return runTemplate(parseTemplate(text), toData(CONTEXT)).replaceAll('<no value>', '');
  } catch (error) {
    if (error instanceof TemplateError) return undefined;
    throw error;
  }
}

/** One template that fails stops all of Helm's run, so such a run is halved until that one is found. */
function differences(templates: readonly string[]): object[] {
  const theirs = helms(templates);
  const half = Math.floor(templates.length / 2);
  if (typeof theirs === 'string' && half > 0)
    return [templates.slice(0, half), templates.slice(half)].flatMap(differences);
  return templates
    .map((template, at) => ({ template, ours: ours(template), helm: typeof theirs === 'string' ? theirs : theirs[at] }))
    .filter((one) => one.ours !== one.helm);
}

function expectSame(templates: readonly string[]): void {
  expect(differences(templates)).toEqual([]);
}

const OPERANDS = [
  ...['0', '1', '2', '-3', '1.5', '2500000.0', 'true', 'false', '.ClusterValues.replicas'],
  ...[
    '""',
    '"a"',
    '"k"',
    '"12"',
    '"010"',
    '"1.5"',
    '" a-b c_d "',
    '"é\\"<\\n"',
    '"%v-%5v"',
    '"(a|b)+"',
    '"[$1]"',
    '"YQ=="',
    '"[1]"',
  ],
  ...[
    '(list)',
    '.ClusterValues.list',
    '(list 2 "a" 2 "" (list 1))',
    '(dict)',
    '.ClusterValues.m',
    '(dict "a" (dict "k" 1) "k" "")',
  ],
];

/** sprig's nospace garbles what is not ASCII, and mustFromJson fails where fromJson gives nothing. */
const isComparable = (call: string) =>
  !/^nospace .*é/.test(call) && !(call.startsWith('fromJson') && ours(`« ${call} »`) === '');

needs({ programs: ['helm'] }).describe("against Helm's own engine", () => {
  test('every function gives the same for the arguments that we accept', () => {
    const operands = fc.sample(fc.array(fc.constantFrom(...OPERANDS), { maxLength: 4 }), { seed: 6, numRuns: 4000 });
    const calls = [...FUNCTIONS.keys()]
      .filter((name) => name !== 'fail')
      .map((name) => {
        // Go's order of keys is random.
        const last = name === 'keys' || name === 'values' ? 'sortAlpha | toJson' : 'toJson';
        const accepted: string[] = [];
        for (const call of new Set(operands.map((some) => [name, ...some].join(' ')))) {
          if (accepted.length < 40 && ours(`« ${call} »`) !== undefined && isComparable(call))
            accepted.push(`« ${call} | ${last} »`);
        }
        return { name, accepted };
      });
    expect(calls.filter(({ accepted }) => accepted.length === 0)).toEqual([]);
    expectSame(calls.flatMap(({ accepted }) => accepted));
  });

  test('blocks, variables, printing and trimming give the same', () => {
    const value = fc
      .constantFrom(...OPERANDS, '$x', '$.ClusterName', '(and $x 1)', '(or 0 $x)', '(not $x)')
      .map((one) => one.replace(/^\./, '$.'));
    const items = fc.constantFrom('(list)', '$.ClusterValues.list', '$.ClusterLabels', '(until 3)');
    const action = (body: fc.Arbitrary<string>) =>
      fc
        .tuple(fc.constantFrom('«', '« ', '«- '), body, fc.constantFrom('»', ' »', ' -»'))
        .map((parts) => parts.join(''));
    const joined = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(''));
    const word = (...texts: string[]) => fc.constantFrom(...texts);
    const { nodes } = fc.letrec<{ nodes: string; block: string }>((tie) => ({
      nodes: fc
        .array(
          fc.oneof(
            { maxDepth: 3 },
            word('a', ' ', '\n b\t', '«/* c */»'),
            action(joined(word('', '', '$x := ', '$x = '), value)),
            tie('block'),
          ),
          { maxLength: 3 },
        )
        .map((parts) => parts.join('')),
      block: fc.oneof(
        joined(
          action(joined(word('if ', 'with '), value)),
          tie('nodes'),
          word('', '« else »'),
          tie('nodes'),
          action(word('end')),
        ),
        joined(
          action(joined(word('if '), value)),
          tie('nodes'),
          action(joined(word('else if '), value)),
          tie('nodes'),
          word('«end»'),
        ),
        joined(
          action(joined(word('range ', 'range $x := ', 'range $x, $y := '), items)),
          word('«.»', '«.»«if $x»«break»«end»', '«if not $x»«continue»«end»'),
          tie('nodes'),
          word('«end»', '«else»none«end»'),
        ),
      ),
    }));
    expectSame(fc.sample(nodes, { seed: 6, numRuns: 600 }).map((text) => `«$x := 0»${text}«$x»`));
  });

  test.each([
    'eq .ClusterValues.replicas 2',
    'lt "1" 2',
    '.ClusterLabels.a-b',
    'HOME',
    'upper 1',
    'index (list) 0',
    'div 1 0',
    '$y',
    'if 1',
    'len 1',
    '1 | 2',
    'fail "a"',
  ])('both refuse %s', (action) => {
    expect([ours(`« ${action} »`), helms([`« ${action} »`])]).toEqual([undefined, expect.stringContaining('Error')]);
  });

  test('a text with an action is quoted as Go quotes it, which decides the type of its result', () => {
    const piece = fc.constantFrom(...'${.a} ${.a} a - : # \' " * [ { ? é'.split(' '), ' ', '\n', '\t');
    const texts = fc
      .sample(fc.array(piece, { maxLength: 4 }), { seed: 6, numRuns: 2000 })
      .map((parts) => parts.join(''));
    const inputs = texts.filter((text) => text.includes('${')).map((text) => ({ a: [{ b: text }], z: 1 }));
    expect(inputs.map((input) => writeAsGo(input).text.trimEnd())).toEqual(byHelm('toYaml .', inputs));
  });
});
