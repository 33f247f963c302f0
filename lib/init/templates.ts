export const STARTER = `import { Fleet, type FleetApp, type LayerProps } from 'cdk8s-flotilla';

export function addClusters(app: FleetApp): void {
  new Fleet(app, 'fleet', {
    clusters: [
      { name: 'dev', labels: { env: 'dev' } },
      { name: 'prod', labels: { env: 'prod' } },
    ],

    // Every cluster starts from these. Put in your own domain and address.
    defaults: ({ name }): LayerProps => ({
      modules: {
        ingress: {
          baseDomain: \`\${name}.example.com\`,
          haproxy: { type: 'single' },
          certManager: { clusterIssuer: { name: 'letsencrypt', email: 'platform@example.com', type: 'http01' } },
        },
        auth: { provider: { type: 'basicAuth' } },
        monitoring: { type: 'prometheus', prometheus: { retentionTime: '7d' } },
      },
    }),

    // A group adds to the clusters that it selects.
    groups: [
      {
        name: 'prod',
        selector: { matchLabels: { env: 'prod' } },
        props: { modules: { monitoring: { prometheus: { retentionTime: '30d' } } } },
      },
    ],
  });
}
`;

/** `props` is the source text of the app's argument. */
export const mainProgram = (props: string): string => `import { FleetApp } from 'cdk8s-flotilla';
import { addClusters } from './clusters.js';

const app = new FleetApp(${props});
addClusters(app);
app.synth();
`;

export const SNAPSHOT_TEST = `import { synthApp } from 'cdk8s-flotilla/testing';
import { addClusters } from './clusters.js';

// After a change that you mean, run: npx jest --updateSnapshot
for (const cluster of synthApp(addClusters)) {
  test(\`\${cluster.name} installs what its snapshot lists\`, () => {
    expect(cluster.snapshot()).toMatchSnapshot();
  });
}
`;

export const CDK8S_YAML = `# No \`output\` key: with one, \`cdk8s synth --stdout\` deletes that folder.
language: typescript
app: npx --no tsc && node build/main.js
`;

export const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2023",
    "module": "node20",
    "strict": true,
    "skipLibCheck": true,
    "rootDir": ".",
    "outDir": "build",
    "types": ["node", "jest"]
  },
  "include": ["*.ts"]
}
`;

export const JEST_CONFIG = String.raw`{
  "testRegex": "\\.test\\.ts$",
  "transform": { "\\.ts$": "@swc/jest" },
  "moduleNameMapper": { "^(\\.{1,2}/.*)\\.js$": "$1" }
}
`;

/** dist/ is not here: it is what the clusters pull. */
export const IGNORED = ['node_modules/', 'build/', 'dist.secrets/', '*.agekey'];

export const GIT_ATTRIBUTES = `# Every clone gets the same bytes, whatever core.autocrlf says. flotilla synth --check compares them.
* -text
`;

/** `below` is the project's folder in its repository, empty at the root. */
export function workflow(below: string): string {
  // GitHub would read "${{" in a folder's name as an expression.
  const folder = JSON.stringify(below.replaceAll('${{', () => "${{ '${{' }}"));
  const inFolder = below ? `    defaults:\n      run:\n        working-directory: ${folder}\n` : '';
  return `name: Flotilla

on:
  pull_request:
    types: [opened, edited, reopened, synchronize]
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest # It has helm and kustomize, which verify needs.
${inFolder}    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/cache@v6
        with:
          path: ~/.cache/flotilla
          key: flotilla-\${{ hashFiles('**/dist/**/inventory.json') }}
          restore-keys: flotilla-
      - run: npm ci
      - run: npx jest --ci
      # Only what has changed is verified, and a wave of a rollout passes. A first push has no commit before it.
      - env:
          BEFORE: \${{ github.event.pull_request.base.sha || github.event.before }}
        run: if git cat-file -e "$BEFORE^{commit}"; then echo "BASE=$BEFORE" >>"$GITHUB_ENV"; fi
      - run: npx flotilla synth --check \${BASE:+--base "$BASE"}
      - run: npx flotilla verify --cache ~/.cache/flotilla \${BASE:+--base "$BASE"}
      # A change that destroys data fails here until the description has the line "Allow-Destroy: <cluster>/<unit>".
      - if: github.event_name == 'pull_request'
        env:
          DESCRIPTION: \${{ github.event.pull_request.body }}
        run: |
          mapfile -t allowed < <(sed -n 's/^Allow-Destroy: *\\([^[:space:]]*\\).*/--allow-destroy=\\1/p' <<<"$DESCRIPTION")
          set -o pipefail
          npx flotilla diff --strict --cache ~/.cache/flotilla --base "origin/$GITHUB_BASE_REF" --format markdown "\${allowed[@]}" | tee -a "$GITHUB_STEP_SUMMARY"
`;
}
