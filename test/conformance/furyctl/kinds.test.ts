import { deepMerge } from '../../../lib/base/json';
import { OTHER_KINDS, ofKind } from '../../support/furyctl';
import { needs } from '../support';
import { outputs, wrongEffects } from './effects';
import { documentedFields } from './field-tables';
import { settingsFor, withLeaf } from './settings';
import { KFD_CHECKOUT, type Leaf, leavesOf, nameOf } from './upstream-schema';

const MODULES = ['spec', 'distribution', 'modules'];
const DISTRIBUTION = /^\.spec\.(distribution\.|plugins\.)/;

const OWN_MACHINES = {
  section: 'OnPremises and Immutable',
  enums: { 'networking.type': ['calico', 'cilium'], 'dr.etcdBackup.type': ['s3', 'pvc', 'none', 'all'] },
  modules: {
    auth: {
      oidcKubernetesAuth: { enabled: true, clientID: 'k', clientSecret: 'secret', sessionSecurityKey: 'key' },
    },
    dr: {
      etcdBackup: {
        type: 'all',
        s3: { endpoint: 's3.example.com', bucketName: 'etcd', accessKeyId: 'i', secretAccessKey: 'k' },
      },
    },
  },
};

const zone = (name: string) => ({ name, create: true });

/** How each kind's distribution differs from a KFDDistribution's, beside the fields that its section of the page adds. */
const KINDS = {
  OnPremises: { ...OWN_MACHINES, lacks: /\.kubeconfig$/ },
  Immutable: { ...OWN_MACHINES, lacks: /\.(kubeconfig$|logging\.cerebro\.|ingresses\.pomerium\.)/ },
  EKSCluster: {
    section: 'EKSCluster',
    lacks:
      /\.(kubeconfig$|networkPoliciesEnabled$|networking\.(type|cilium|tigeraOperator\.(podCidr|blockSize))|velero\.(backend|externalEndpoint|gcs|snapshotController))/,
    enums: {
      'dr.type': ['none', 'eks'],
      'dr.velero.eks.accessMode': ['ReadWrite', 'ReadOnly'],
      'ingress.certManager.clusterIssuer.type': ['dns01', 'http01'],
    },
    modules: {
      ingress: { dns: { public: zone('example.com'), private: zone('ops.example.com') } },
      dr: { type: 'eks', velero: { eks: { bucketName: 'backups', region: 'eu-west-1' } } },
    },
  },
};

const SWITCH = /\.(enabled|create|insecure|removeCAFromKubeconfig|disableAuth)$/;

describe.each(OTHER_KINDS)('%s', (kind) => {
  const { section, lacks, enums, modules } = KINDS[kind];
  const ownRows = documentedFields('furyctl-kinds', section);

  /** Those of a KFDDistribution, and those that the page adds. */
  function leaves(): Leaf[] {
    const shared = leavesOf('v1.35.1').filter(
      ({ path }) => DISTRIBUTION.test(nameOf(path)) && !lacks.test(nameOf(path)),
    );
    const added = ownRows.map(({ name }): Leaf => {
      const path = name.replaceAll('[]', '.[]').split('.');
      const alike =
        path.includes('tolerations') && shared.find((leaf) => nameOf(leaf.path).endsWith(nameOf(path.slice(-3))));
      return { path, schema: alike ? alike.schema : { type: SWITCH.test(name) ? 'boolean' : 'string' } };
    });
    const byName = new Map([...added, ...shared].map((leaf) => [nameOf(leaf.path), leaf]));
    for (const [field, values] of Object.entries(enums))
      byName.get(nameOf([...MODULES, field]))!.schema = { enum: values };
    return [...byName.values()];
  }

  function settingsOfKind(leaf: readonly string[]): any[] {
    return settingsFor(leaf).map((file) => {
      const given = file.spec.distribution.modules;
      const added = Object.entries(modules).filter(
        ([key]) => given[key].type !== 'none' && (key !== 'auth' || given.auth.dex),
      );
      const merged = deepMerge(ofKind(kind), file, {
        kind,
        spec: { distribution: { modules: Object.fromEntries(added) } },
      });
      if (kind !== 'EKSCluster') return merged;
      // Only a pair of controllers has a private zone.
      const paired = leaf.includes('dns')
        ? withLeaf(merged, [...MODULES, 'ingress', 'haproxy', 'type'], 'dual')
        : merged;
      return withLeaf(paired, [...MODULES, 'networking'], undefined);
    });
  }

  needs({ data: true, programs: ['kustomize'] }).test(
    'every leaf of its distribution changes the output, unless the pages say that it has no effect',
    async () => {
      expect(await wrongEffects(leaves(), [...ownRows, ...documentedFields()], settingsOfKind, outputs())).toEqual([]);
    },
    900_000,
  );

  needs({ data: true, folders: { FLOTILLA_TEST_KFD: KFD_CHECKOUT } }).test(
    "those are the leaves of upstream's schema",
    () => {
      const described = (list: Leaf[]) =>
        list
          .filter(({ path }) => DISTRIBUTION.test(nameOf(path)))
          .map(
            ({ path, schema }) => `${nameOf(path)} ${path.at(-1) === 'region' ? '' : (schema.enum?.toSorted() ?? '')}`,
          )
          .sort();
      expect(described(leaves())).toEqual(described(leavesOf('v1.35.1', kind)));
    },
  );
});
