import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toYamlDocuments } from '../../lib/base/yaml/writer';
import { filesIn, folderWith } from '../support/folders';
import { asFromProps, furyctl, saved } from '../support/furyctl';
import { folderWithPackage, runIn, succeeded } from '../support/installed';
import { flotilla } from '../support/output';

const PROD = furyctl(
  {
    common: { nodeSelector: { 'example.com/pool': 'infra' } },
    modules: {
      ingress: { baseDomain: '{env://STAGE}.example.com' },
      auth: {
        provider: {
          type: 'basicAuth',
          basicAuth: { username: '{env://UI_USER}', password: '{file://./password.txt}' },
        },
      },
      monitoring: {
        type: 'prometheus',
        alertmanager: { slackWebhookUrl: 'https://hooks.example.com/half-a-secret/{env://UI_USER}' },
      },
      tracing: { type: 'tempo', minio: { rootUser: { username: 'literal-user', password: 'literal-password' } } },
      logging: { type: 'loki', minio: { rootUser: { name: 'my-own-secret' } } },
      policy: { type: 'kyverno', kyverno: { installDefaultPolicies: false, validationFailureAction: 'audit' } },
    },
    customPatches: {
      configMapGenerator: [
        {
          name: 'notes',
          namespace: 'default',
          files: ['a=./note.txt', './{env://STAGE}.txt'],
          literals: ['b=`${x}` \\ {y}'],
        },
      ],
      secretGenerator: [
        { name: 'api', namespace: 'default', literals: ['token=literal-token', 'user={env://UI_USER}'] },
      ],
    },
  },
  {
    spec: {
      plugins: {
        helm: {
          releases: [
            {
              name: 'shop',
              namespace: 'web',
              chart: './shop',
              values: ['{path://values.yaml}'],
              set: [
                { name: 'note', value: '{file://./note.txt}' },
                { name: 'db.login', value: 'as {env://UI_USER}' },
              ],
            },
          ],
        },
      },
    },
  },
);
const FILES = {
  'furyctl.yaml': toYamlDocuments([PROD, furyctl({}, { metadata: { name: 'dev' } })]),
  'password.txt': 'password-in-a-file\r\n',
  'note.txt': 'one\ntwo\n',
  'live.txt': 'live',
  'values.yaml': 'replicas: 2\n',
  'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
};
const NEW_VARIABLES = {
  PROD_MONITORING_ALERTMANAGER_SLACK_WEBHOOK_URL: 'https://hooks.example.com/half-a-secret/admin',
  PROD_TRACING_MINIO_ROOT_USER_USERNAME: 'literal-user',
  PROD_TRACING_MINIO_ROOT_USER_PASSWORD: 'literal-password',
  PROD_SECRET_GENERATOR_API_TOKEN: 'literal-token',
};

describe('a file with variables, files, paths and secrets', () => {
  const { folder, shell } = folderWithPackage();
  const project = join(folder, 'new');
  const env = { STAGE: 'live', UI_USER: 'admin' };
  let printed = '';

  beforeAll(() => {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(folder, 'old', path)), { recursive: true });
      writeFileSync(join(folder, 'old', path), text);
    }
    printed = succeeded(shell(folder, 'flotilla init new --from old/furyctl.yaml 2>&1', { STAGE: 'live' }));
  });

  test('no secret is copied or printed, and each new variable is named with its line', () => {
    expect(JSON.stringify(filesIn(project)) + printed).not.toMatch(/literal-|half-a-secret|password-in/);
    expect([...printed.matchAll(/^ {2}(\w+) \(old\/furyctl.yaml:\d+\)$/gm)].map(([, name]) => name).sort()).toEqual(
      Object.keys(NEW_VARIABLES).sort(),
    );
    expect(readFileSync(join(project, 'clusters.ts'), 'utf8')).toMatchSnapshot();
  });

  test('the program gives the same tree and the same Secrets', () => {
    succeeded(shell(join(folder, 'old'), 'flotilla synth furyctl.yaml', env));
    succeeded(shell(project, 'flotilla synth', { ...env, ...NEW_VARIABLES }));
    expect(Object.keys(filesIn(join(project, 'dist.secrets'))).length).toBeGreaterThan(2);
    for (const output of ['dist', 'dist.secrets']) {
      expect(filesIn(join(project, output))).toEqual(asFromProps(filesIn(join(folder, 'old', output))));
    }
  });

  test('without the secrets, the check and the test pass, and synth names each that is missing', () => {
    succeeded(shell(project, 'rm ../old/password.txt && flotilla synth --check && jest', { STAGE: 'live' }));
    const before = filesIn(join(project, 'dist.secrets'));
    const { status, stderr } = shell(project, 'flotilla synth', { STAGE: 'live' });
    expect(status).toBe(1);
    for (const name of ['UI_USER', ...Object.keys(NEW_VARIABLES)]) expect(stderr).toContain(`${name} is not set`);
    expect(stderr).toContain('password.txt does not exist');
    expect(filesIn(join(project, 'dist.secrets'))).toEqual(before);
  });

  test('a variable that the tree depends on is needed by the check too', () => {
    expect(shell(project, 'flotilla synth --check').stderr).toContain('STAGE is not set');
  });
});

test.each([
  ['a wrong field', furyctl({ modules: { logging: { type: 'lokki' } } }), /furyctl.yaml:\d+: .*logging.type/],
  [
    'an address',
    furyctl({ modules: { ingress: { baseDomain: '{https://example.com/d}' } } }),
    /use \{file:\/\/.\/name\}$/m,
  ],
  ['another kind', { apiVersion: 'fleet.kurator.dev/v1alpha1', kind: 'Fleet' }, /holds none of the kinds/],
])('a file with %s is refused, and nothing is written', async (_, file, message) => {
  const folder = join(folderWith(), 'new');
  expect(await flotilla('init', folder, '--from', saved(file))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(message),
  });
  expect(existsSync(folder)).toBe(false);
});

describe('a password in the file', () => {
  const withTracing = (type: string, password: string) =>
    toYamlDocuments([
      furyctl({ modules: { tracing: { type, minio: { storageSize: '7Gi', rootUser: { password } } } } }),
    ]);

  async function converted(type: string, password: string) {
    const name = 'old [1]/fury ctl.yaml';
    const folder = folderWith({ [name]: withTracing(type, password) });
    succeeded(await flotilla('init', folder, '--from', join(folder, name)));
    succeeded(runIn(folder, 'git', ['init', '--quiet']));
    const ignored = runIn(folder, 'git', ['check-ignore', name]).status === 0;
    return { ignored, program: readFileSync(join(folder, 'clusters.ts'), 'utf8') };
  }

  test.each([
    ['tempo', 'literal-password', true],
    ['none', 'literal-password', true],
    ['tempo', '{env://PASSWORD}', false],
    ['none', '{env://PASSWORD}', false],
  ])('with type %s and %s, git ignores the file: %s', async (type, password, ignored) => {
    expect((await converted(type, password)).ignored).toBe(ignored);
  });

  test('needs no variable where its module is off', async () => {
    const { program } = await converted('none', 'literal-password');
    expect(program).toContain("storageSize: '7Gi'");
    expect(program).not.toMatch(/secretEnv|literal-password/);
  });
});
