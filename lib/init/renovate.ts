import repositories from './chart-repositories.json';

const CHARTS = String.raw`\bcharts['"]?:\s*\{[^}]*\}`;
/** A comment after the version names the repository of a chart that is not one of ours. */
const REPOSITORY = String.raw`,?[ \t]*//[ \t]*(?:oci://(?<registry>\S*[^\s/])|(?<registryUrl>https?://\S+))`;
const ENTRY = String.raw`(?<depName>[\w.-]+)['"]?:\s*['"](?<currentValue>v?\d+\.\d+\.\d+[^'"]*)['"](?:${REPOSITORY})?`;

/** A Renovate config that finds the versions under every `charts` of a program. */
export function renovateConfig(): string {
  const config = {
    $schema: 'https://docs.renovatebot.com/renovate-schema.json',
    extends: ['config:recommended'],
    ignorePaths: ['**/node_modules/**', '**/dist/**'],
    customManagers: [
      {
        customType: 'regex',
        managerFilePatterns: ['**/*.ts'],
        matchStringsStrategy: 'recursive',
        matchStrings: [CHARTS, ENTRY],
        datasourceTemplate: '{{#if registry}}docker{{else}}helm{{/if}}',
        packageNameTemplate: '{{#if registry}}{{{registry}}}/{{/if}}{{{depName}}}',
        depTypeTemplate: '{{#if (or registry registryUrl)}}chart{{else}}flotilla-chart{{/if}}',
        versioningTemplate: 'semver',
      },
    ],
    packageRules: Object.entries(repositories).map(([name, url]) => ({
      matchDepTypes: ['flotilla-chart'],
      matchDepNames: [name],
      ...(url.startsWith('oci://')
        ? { overrideDatasource: 'docker', overridePackageName: `${url.slice('oci://'.length)}/${name}` }
        : { registryUrls: [url] }),
    })),
  };
  // A line for each rule keeps the file short enough to read.
  const { packageRules, ...rest } = config;
  const rules = packageRules.map((rule) => `    ${JSON.stringify(rule)}`).join(',\n');
  return `${JSON.stringify(rest, undefined, 2).slice(0, -2)},\n  "packageRules": [\n${rules}\n  ]\n}\n`;
}
