// schemas/: what an editor needs for users' files, cut from the schema that validates them.
import { filesUnder, jsonText, textOf } from './files.mjs';

const SOURCE = 'lib/props.schema.json';
const PREFIX = '#/definitions/';
const DYNAMIC_VALUE = { type: 'string', pattern: '\\{(env|file|path|https?)://' };

const ref = (name) => ({ $ref: PREFIX + name });

/** The frame of a furyctl.yaml around a cluster's props, with what its reader takes besides. */
function furyctl(definitions) {
  const root = definitions.FuryctlOutline;
  const { distribution, plugins } = root.properties.spec.properties;
  const { common, modules } = distribution.properties;
  const { customPatches, customResources } = definitions.ClusterChartProps.properties;
  const { helm, kustomize } = definitions.ClusterPlugins.properties;
  const closed = (frame, props) => ({
    ...frame,
    properties: { ...frame.properties, ...props.properties },
    additionalProperties: false,
  });
  Object.assign(plugins.properties, { helm, kustomize });
  Object.assign(distribution.properties, {
    common: closed(common, definitions.CommonProps),
    modules: closed(modules, definitions.ClusterModules),
    customPatches,
    customResources,
  });
  for (const name of ['MonitoringConfig', 'TracingConfig']) delete definitions[name].required;
  definitions.KyvernoConfig.properties.validationFailureAction.enum.push('audit', 'enforce');
  definitions.VeleroConfig.properties.retentionTime = { type: 'string', deprecated: true };
  withOtherKinds(definitions);
  return root;
}

/** What the kinds that create machines may leave out, since it follows from those, and what only an EKSCluster has. */
function withOtherKinds(definitions) {
  for (const name of ['NetworkingConfig', 'CiliumConfig', 'AwsConfig']) delete definitions[name].required;
  const { AwsConfig, AwsPackageConfig, IngressConfig, EksIngress, PlacementOverrides } = definitions;
  IngressConfig.properties.dns = EksIngress.properties.dns;
  AwsPackageConfig.properties.overrides = ref('EksOverrides');
  Object.assign(AwsConfig.properties, {
    loadBalancerController: ref('EksPackage'),
    overrides: {
      ...PlacementOverrides,
      properties: { ...PlacementOverrides.properties, ingresses: { type: 'object' } },
    },
  });
}

const kurator = () => ({ anyOf: [ref('KuratorFleet'), ref('KuratorAttachedCluster')] });

const FILES = [
  { name: 'furyctl', title: 'furyctl.yaml', rootOf: furyctl, dynamic: true },
  { name: 'kurator', title: 'Kurator Fleet and AttachedCluster', rootOf: kurator },
  { name: 'fleet', title: 'fleet.yaml', rootOf: (definitions) => definitions.RancherFleetYaml },
];

/** The same schema in standard keywords. An editor would insert a default that is prose, and knows none of our formats. */
function standard(schema, dynamic, follow) {
  if (typeof schema !== 'object') return schema;
  const { secret, validated, format, description, default: given, ...rest } = schema;
  const inner = (child) => standard(child, dynamic, follow);
  if (rest.$ref) follow(decodeURIComponent(rest.$ref.slice(PREFIX.length)));
  if (rest.properties) {
    rest.properties = Object.fromEntries(Object.entries(rest.properties).map(([key, child]) => [key, inner(child)]));
  }
  if (rest.anyOf) rest.anyOf = rest.anyOf.map(inner);
  for (const key of ['items', 'additionalProperties']) if (key in rest) rest[key] = inner(rest[key]);
  const isProse = typeof given === 'string' && given.startsWith('- ');
  const notes = [
    description,
    format && `Format: ${format}.`,
    secret !== undefined && 'A secret: it is kept out of the tree.',
    given !== undefined && `Default: ${isProse ? given.slice(2) : JSON.stringify(given)}.`,
  ];
  const mayBeDynamic = dynamic && rest.type === 'string' && (rest.enum || rest.pattern);
  return {
    description: notes.filter(Boolean).join(' ') || undefined,
    ...(mayBeDynamic ? { anyOf: [rest, DYNAMIC_VALUE] } : rest),
  };
}

function schemaOf({ title, rootOf, dynamic }) {
  const { $schema, definitions: all } = JSON.parse(textOf(SOURCE));
  const used = {};
  const follow = (name) => {
    if (name in used) return;
    used[name] = {};
    used[name] = standard(all[name], dynamic, follow);
  };
  const root = standard(rootOf(all), dynamic, follow);
  const definitions = Object.fromEntries(Object.entries(used).sort(([a], [b]) => (a < b ? -1 : 1)));
  return { $schema, ...root, title: `${title}, as Flotilla reads it`, description: undefined, definitions };
}

export const editorSchemas = {
  name: 'editor-schemas',
  inputs: () => [SOURCE],
  owns: () => filesUnder('schemas', /\.json$/),
  run: () => ({
    files: Object.fromEntries(FILES.map((file) => [`schemas/${file.name}.schema.json`, jsonText(schemaOf(file))])),
  }),
};
