import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { deepMerge, mapAt } from '../../lib/base/json';
import { filesIn, folderWith } from '../support/folders';
import { flotilla } from '../support/output';
import { dataPath, needs } from './support';

async function synth(file: string, ...flags: string[]) {
  const out = join(folderWith({ 'dist/.keep': '' }), 'dist');
  const result = await flotilla('synth', file, '--out', out, ...flags);
  const files = filesIn(out);
  const objects = Object.entries(files)
    .filter(([path]) => path.endsWith('manifests.yaml'))
    .flatMap(([, text]) => parseAllDocuments(text).map((document) => document.toJS()));
  return { ...result, files, objects, releases: objects.filter(({ kind }) => kind === 'HelmRelease') };
}

const written = (...documents: object[]) =>
  join(
    folderWith({ 'fleet.yaml': documents.map((one) => stringify(one, { version: '1.1' })).join('---\n') }),
    'fleet.yaml',
  );

function fleetOf(plugin: object, clusters: object[] = [{ name: 'cluster1', kind: 'AttachedCluster' }]) {
  return {
    apiVersion: 'fleet.kurator.dev/v1alpha1',
    kind: 'Fleet',
    metadata: { name: 'fleet-1' },
    spec: { clusters, plugin },
  };
}

needs({ data: true }).describe("Kurator's own files", () => {
  const corpus = (name: string) => dataPath('corpus/kurator', `${name}.yaml`);
  const each = (...names: string[]) => names.flatMap((name) => [1, 2].map((index) => `${name}-kurator-member${index}`));
  const RELEASES: Record<string, string[]> = {
    'metric-grafana': ['grafana', 'thanos', ...each('prometheus')],
    'kyverno-baseline': ['kyverno-kurator-member1', 'kyverno-policies-kurator-member1'],
    'backup-minio': each('velero'),
    'rook-labels': each('rook', 'rook-ceph'),
    'flagger-istio': each('flagger', 'testloader'),
    'submariner-globalnet': ['sm-broker-kurator-member1', ...each('sm-operator')],
  };
  const CAUSES: Record<string, RegExp> = {
    'bad-cluster-kind': /:\d+: spec\.clusters\[1\]\.kind: .*AttachedCluster/,
    'bad-misplaced-grafana': /:\d+: grafana: /,
    'bad-submariner-no-cidrs': /submariner\.clusterCidrs: is required[\s\S]*submariner\.serviceCidrs: is required/,
    'bad-submariner-cidrs-in-extraargs': /submariner\.clusterCidrs: is required/,
  };
  const names = readdirSync(dataPath('corpus/kurator')).flatMap((file) => file.match(/(.*)\.yaml$/)?.[1] ?? []);

  test.each(names.filter((name) => !name.startsWith('bad-')))('%s synthesizes in both modes', async (name) => {
    const [pulled, driven] = [await synth(corpus(name)), await synth(corpus(name), '--drive-from-hub')];
    expect([pulled.status, driven.status]).toEqual([0, 0]);
    expect(driven.releases.map(({ metadata }) => metadata.name).sort()).toEqual([...(RELEASES[name] ?? [])].sort());
    expect(pulled.releases).toHaveLength(driven.releases.length);
    expect(pulled.releases.filter(({ spec }) => spec.kubeConfig)).toEqual([]);
    expect(JSON.stringify([pulled.files, driven.files, pulled.stderr])).not.toContain('SUBMARINER_PSK');
  });

  test.each(names.filter((name) => name.startsWith('bad-')))('%s is refused with its cause', async (name) => {
    expect(await synth(corpus(name))).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(CAUSES[name]),
      files: { '.keep': '' },
      objects: [],
    });
  });
});

needs({ data: true }).describe("Kurator's own output", () => {
  const storage = {
    secretName: 'backup-secret',
    location: { bucket: 'velero', provider: 'aws', endpoint: 'http://x.x.x.x:x', region: 'minio' },
  };
  const metric = { thanos: { objectStoreConfig: { secretName: 'thanos-objstore' } } };
  const ceph = {
    distributedStorage: { storage: { dataDirHostPath: '/var/lib/rook', monitor: { count: 3 }, manager: { count: 2 } } },
  };
  const flagger = { flagger: { trafficRoutingProvider: 'istio', publicTestloader: true } };
  const submariner = {
    submariner: {
      clusterCidrs: { cluster1: '10.244.0.0/24' },
      serviceCidrs: { cluster1: '10.96.0.0/16' },
      globalcidrs: { cluster1: '242.0.0.0/24' },
    },
  };
  // The endpoint of upstream's test is no URL.
  const reachable = { ...storage, location: { ...storage.location, endpoint: 'http://x.x.x.x:9000' } };
  const BACKUP_FIXES = {
    defaultVolumesToFsBackup: 'the chart reads it under configuration',
    'credentials.existingSecret': 'the chart makes the Secret, under a name of ours',
    'initContainers.0.image': 'it names its registry, for mirrors',
    'configuration.backupStorageLocation.0.config.s3Url': 'see the endpoint above',
    'configuration.backupStorageLocation.0.config.s3ForcePathStyle': 'it is text',
  };
  /** The input of each file, and the values in which we differ on purpose. */
  const CASES: Record<string, [object, Record<string, string>?]> = {
    'thanos--default': [{ metric }],
    'prometheus--default': [{ metric }, { 'exporters.enabled': 'it would mask the two switches' }],
    'grafana--with-datasource': [
      { metric, grafana: {} },
      {
        'admin.password': 'there is no default password',
        'service.type': 'it is not put on a load balancer',
        'datasources.secretDefinition.datasources.0.name': "upstream's test injects another data source",
        'datasources.secretDefinition.datasources.0.url': "upstream's test injects another data source",
      },
    ],
    'kyverno--default': [{ policy: { kyverno: {} } }],
    'kyverno-policies--default': [
      { policy: { kyverno: { podSecurity: {} } } },
      { fullnameOverride: 'the chart never reads it' },
    ],
    'backup--default': [{ backup: { storage: reachable } }, BACKUP_FIXES],
    'backup--custom-values-s3': [
      {
        backup: {
          storage: deepMerge(reachable, {
            location: { config: { s3Url: 's3.us-east-2.amazonaws.com', region: 'us-east-2' } },
          }),
          extraArgs: { image: { repository: 'velero/velero', tag: 'v1.10.1', pullPolicy: 'IfNotPresent' } },
        },
      },
      BACKUP_FIXES,
    ],
    'distributedstorage--default': [ceph],
    'distributedstorage--ceph-cluster-default': [ceph],
    'rollout--default': [flagger],
    'rollout--testloader-default': [flagger],
    'sm-broker--default': [submariner],
    'sm-operator--default': [
      submariner,
      Object.fromEntries(['ca', 'server', 'token'].map((key) => [`broker.${key}`, 'it comes from a Secret'])),
    ],
  };
  const attached = {
    apiVersion: 'cluster.kurator.dev/v1alpha1',
    kind: 'AttachedCluster',
    metadata: { name: 'cluster1' },
    spec: { kubeconfig: { name: 'cluster1', key: 'kubeconfig.yaml' } },
  };
  const leaves = (value: any, path: string[] = []): [string, unknown][] =>
    typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, item]) => leaves(item, [...path, key]))
      : [[path.join('.'), value]];
  const names = readdirSync(dataPath('corpus/kurator/expected')).flatMap(
    (file) => file.match(/(.*)\.yaml$/)?.[1] ?? [],
  );

  test.each(names)('%s is what we give, apart from named fixes', async (name) => {
    const [source, theirs] = parseAllDocuments(
      readFileSync(dataPath('corpus/kurator/expected', `${name}.yaml`), 'utf8'),
    ).map((one) => one.toJS());
    const [plugin, fixes = {}] = CASES[name];
    const { objects, releases } = await synth(
      written(attached, fleetOf(plugin)),
      '--drive-from-hub',
      '--kurator-release-names',
    );
    const ours = releases.find(({ metadata }) => metadata.name === theirs.metadata.name);
    const { targetNamespace, kubeConfig, chart } = theirs.spec;
    expect(ours.metadata.namespace).toBe(theirs.metadata.namespace);
    expect([ours.spec.targetNamespace ?? 'default', ours.spec.kubeConfig]).toEqual([targetNamespace, kubeConfig]);
    expect(ours.spec.releaseName).toBe(`${targetNamespace}-${theirs.metadata.name}`);
    const { chart: chartName, version } = ours.spec.chart.spec;
    expect([chartName, version.replace(/^v/, '')]).toEqual([
      chart.spec.chart,
      chart.spec.version.replace('1.x', '1.44.0'),
    ]);
    const url = objects.find(({ kind, metadata }) => kind === 'HelmRepository' && metadata.name === ours.metadata.name)
      .spec.url;
    expect(url).toBe(source.spec.url.replace(/\/$/, ''));

    // We leave out what only repeats the chart's default.
    const defaults = parse(
      readFileSync(dataPath('upstream/charts', `${chartName}-${version.replace(/^v/, '')}`, 'values.yaml'), 'utf8'),
      { uniqueKeys: false },
    );
    const effective = new Map(leaves(deepMerge(defaults, ours.spec.values)));
    const differing = leaves(mapAt(theirs, 'spec', 'values')).filter(([path, value]) => effective.get(path) !== value);
    expect(differing.map(([path]) => path).sort()).toEqual(Object.keys(fixes).sort());
  });
});

needs({ data: true }).describe("every leaf of the Fleet CRD's spec", () => {
  const crd = parse(readFileSync(dataPath('upstream/crds/kurator-b6339412/fleet.kurator.dev_fleets.yaml'), 'utf8'));
  const leavesOf = (schema: any, path: (string | number)[]): { path: (string | number)[]; schema: any }[] => {
    if (schema.properties)
      return Object.entries(schema.properties).flatMap(([key, child]) => leavesOf(child, [...path, key]));
    return schema.items ? leavesOf(schema.items, [...path, 0]) : [{ path, schema }];
  };
  const leaves = leavesOf(crd.spec.versions[0].schema.openAPIV3Schema.properties.spec, []);
  const base = {
    clusters: [{ name: 'a' }, { name: 'b' }, { name: 'c' }],
    plugin: {
      metric: { thanos: { objectStoreConfig: { secretName: 'store' } } },
      grafana: {},
      policy: { kyverno: { podSecurity: {} } },
      backup: { storage: { secretName: 'keys', location: { bucket: 'b', provider: 'aws' } } },
      distributedStorage: {
        storage: { storage: { devices: [{ name: 'sdb' }], nodes: [{ name: 'n', devices: [{ name: 'sdc' }] }] } },
      },
      flagger: { trafficRoutingProvider: 'kuma' },
      submariner: {
        clusterCidrs: { a: '10.1.0.0/16', b: '10.2.0.0/16', c: '10.3.0.0/16' },
        serviceCidrs: { a: '10.4.0.0/16', b: '10.5.0.0/16', c: '10.6.0.0/16' },
      },
    },
  };
  /** Kurator reads only the name of a reference, and both kinds of cluster have a kubeconfig. */
  const NO_EFFECT = /^clusters\.0\.(apiVersion|fieldPath|kind|namespace|resourceVersion|uid)$/;
  const VALUES: Record<string, unknown> = {
    'clusters.0.kind': 'AttachedCluster',
    'location.config': { kmsKeyId: 'changed' },
    'location.provider': 'gcp',
    'location.endpoint': 'https://changed.example.com',
    'chart.repository': 'https://changed.example.com',
    'chart.version': '9.9.9',
    dataDirHostPath: '/changed',
    trafficRoutingProvider: 'nginx',
    brokerCluster: 'b',
    clusterCidrs: { ...base.plugin.submariner.clusterCidrs, a: '10.9.0.0/16' },
    serviceCidrs: { ...base.plugin.submariner.serviceCidrs, a: '10.9.0.0/16' },
    globalcidrs: { a: '242.1.0.0/16', b: '242.2.0.0/16', c: '242.3.0.0/16' },
    'tolerations.0.effect': 'NoSchedule',
    'tolerations.0.operator': 'Exists',
    'podSecurity.standard': 'restricted',
    'podSecurity.severity': 'high',
    'podSecurity.validationFailureAction': 'Enforce',
  };
  const BY_TYPE: Record<string, unknown> = {
    boolean: true,
    integer: 1,
    object: { changed: 'changed' },
    string: 'changed',
  };
  const withValue = (root: any, [step, ...rest]: (string | number)[], value: unknown): any =>
    step === undefined
      ? value
      : Object.assign(typeof step === 'number' ? [...(root ?? [])] : { ...root }, {
          [step]: withValue(root?.[step], rest, value),
        });
  const tree = async (spec: any) => {
    const { status, stderr, files } = await synth(
      written(fleetOf(spec.plugin, spec.clusters)),
      '--cluster',
      spec.clusters[0].name,
      ...(spec.plugin.grafana ? ['--cluster', 'hub'] : []),
    );
    expect(status === 0 ? '' : stderr).toBe('');
    return JSON.stringify(files);
  };

  test.each(leaves.map((leaf) => [leaf.path.join('.'), leaf] as const))(
    '%s has its effect',
    async (name, { path, schema }) => {
      const special = Object.keys(VALUES).find((ending) => name.endsWith(ending));
      const value = special ? VALUES[special] : BY_TYPE[schema.type ?? 'object'];
      const plugins =
        path[0] === 'plugin'
          ? { [path[1]]: (base.plugin as any)[path[1]], ...(path[1] === 'metric' && { grafana: {} }) }
          : { backup: base.plugin.backup };
      // With nodes named, useAllNodes can only be false, so it is tried without them.
      const before = name.endsWith('useAllNodes')
        ? { ...base, plugin: { distributedStorage: { storage: {} } } }
        : { ...base, plugin: plugins };
      expect((await tree(withValue(before, path, value))) !== (await tree(before))).toBe(!NO_EFFECT.test(name));
    },
  );
});
