import { join } from 'node:path';
import { stringify } from 'yaml';
import { ClusterChart, Fleet } from '../../lib';
import { folderWith } from '../support/folders';
import { furyctl, saved } from '../support/furyctl';
import { flotilla, synthTo } from '../support/output';
import { BUNDLES, canary, DISTRIBUTIONS, kustomized, PLUGINS, type Plant, TYPESCRIPT_ONLY } from './canaries';
import { secret } from './project';

export const DELIVERIES = ['flux', 'a hub', 'rancher-fleet'] as const;
export type Delivery = (typeof DELIVERIES)[number];

/** Synthesizes the cluster `prod` into a folder, with what `plant` gives in every secret field. */
export type Input = (
  plant: Plant,
  out: string,
  delivery: Delivery,
) => Promise<{ status: unknown; stdout: string; stderr: string }>;

const MEMBERS = [{ name: 'prod' }, { name: 'edge' }];

const fleet =
  (props: (plant: Plant) => any): Input =>
  async (plant, out, delivery) =>
    synthTo(
      out,
      (app) => void new Fleet(app, 'fleet', props(plant)),
      delivery === 'a hub' ? { driveFromHub: true } : { delivery },
    );

export const cluster =
  (props: (plant: Plant) => any): Input =>
  async (plant, out, delivery) =>
    delivery === 'a hub'
      ? fleet(() => ({ clusters: [{ name: 'prod', props: props(plant) }] }))(plant, out, delivery)
      : synthTo(out, (app) => void new ClusterChart(app, 'prod', props(plant)), { delivery });

function kurator(spec: object): string {
  const object = { apiVersion: 'fleet.kurator.dev/v1alpha1', kind: 'Fleet', metadata: { name: 'fleet' }, spec };
  return join(folderWith({ 'kurator.yaml': stringify(object) }), 'kurator.yaml');
}

const files =
  (save: (plant: Plant) => string[]): Input =>
  (plant, out, delivery) => {
    const flags = delivery === 'a hub' ? ['--drive-from-hub'] : ['--delivery', delivery];
    return flotilla('synth', ...save(plant), '--out', out, ...flags);
  };

/** A hub drives the members of a Kurator Fleet. */
const filesOfMember =
  (save: (plant: Plant) => string[]): Input =>
  (plant, out, delivery) => {
    const membership = delivery === 'a hub' ? [kurator({ clusters: [{ name: 'prod' }] })] : [];
    return files(() => [...save(plant), ...membership])(plant, out, delivery);
  };

function rancher(bundle: Record<string, string>): string[] {
  const metadata = { name: 'prod', namespace: 'fleet-default' };
  const root = folderWith({
    'clusters.yaml': stringify({ apiVersion: 'fleet.cattle.io/v1alpha1', kind: 'Cluster', metadata }),
    ...Object.fromEntries(Object.entries(bundle).map(([path, text]) => [`repo/shop/${path}`, text])),
  });
  return [join(root, 'repo'), join(root, 'clusters.yaml')];
}

/** As furyctl users write secrets. */
const fromEnvironment =
  (plant: Plant): Plant =>
  (label) => {
    const [name, value] = [`TEST_${canary(label).slice(6)}`, plant(label)];
    if (typeof value !== 'string') return value;
    process.env[name] = value;
    return `{env://${name}}`;
  };

function ownSecrets(plant: Plant): string[] {
  const secretGenerator = [{ name: 'own', namespace: 'default', files: ['token=./token'], envs: ['./own.env'] }];
  const file = furyctl({ customResources: ['./secret.yaml'], customPatches: { secretGenerator } });
  return [
    saved(file, {
      'secret.yaml': stringify(secret('default/db', { password: plant('resource') })),
      token: JSON.stringify(plant('file')),
      'own.env': `KEY=${JSON.stringify(plant('env file'))}\n`,
    }),
  ];
}

const each = <T>(entries: Record<string, T>, reader: string, input: (entry: T) => Input) =>
  Object.entries(entries).map(([name, entry]): [string, Input] => [`${reader}: ${name}`, input(entry)]);

/** Every way in which a secret gets to synth, by name. */
export const INPUTS: [string, Input][] = [
  ...each({ ...DISTRIBUTIONS, ...TYPESCRIPT_ONLY }, 'TypeScript', cluster),
  ...each(PLUGINS, 'TypeScript', (plugins) => fleet((plant) => ({ clusters: MEMBERS, plugins: plugins(plant) }))),
  [
    'TypeScript: the Kustomize plugin',
    cluster((plant) => ({ plugins: { kustomize: [{ name: 'shop', folder: folderWith(kustomized(plant)) }] } })),
  ],
  ['TypeScript: a bundle', cluster((plant) => ({ bundles: { shop: { path: folderWith(kustomized(plant)) } } }))],
  ...each(DISTRIBUTIONS, 'furyctl.yaml', (props) => filesOfMember((plant) => [saved(furyctl(props(plant)))])),
  ...each(DISTRIBUTIONS, 'furyctl.yaml with variables', (props) =>
    filesOfMember((plant) => [saved(furyctl(props(fromEnvironment(plant))))]),
  ),
  ["furyctl.yaml: users' own Secrets", filesOfMember(ownSecrets)],
  ...each(PLUGINS, 'Kurator', (plugins) => files((plant) => [kurator({ clusters: MEMBERS, plugin: plugins(plant) })])),
  ...each(BUNDLES, 'fleet.yaml', (bundle) => filesOfMember((plant) => rancher(bundle(plant)))),
];
