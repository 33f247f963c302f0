import { join } from 'node:path';
import { ClusterChart } from '../../lib';
import { ConfigError, type Diagnostic, isError, Reporter } from '../../lib/base/diagnostics';
import { deepMerge } from '../../lib/base/json';
import { toYaml } from '../../lib/base/yaml/writer';
import type { InputOptions } from '../../lib/formats/input-format';
import { readInputs } from '../../lib/formats/inputs';
import { synthOne } from '../../lib/testing';
import { folderWith } from './folders';

/** A KFDDistribution with one nginx and no other module, under what `distribution` and `rest` say. */
export function furyctl(distribution: any = {}, rest: any = {}): any {
  const off = { type: 'none' };
  const ingress = { baseDomain: 'ops.example.com', nginx: { type: 'single', tls: { provider: 'none' } } };
  const modules = { ingress, logging: off, monitoring: off, tracing: off, policy: off, dr: off };
  return deepMerge(
    {
      apiVersion: 'kfd.sighup.io/v1alpha2',
      kind: 'KFDDistribution',
      metadata: { name: 'prod' },
      spec: { distributionVersion: 'v1.35.1', distribution: { kubeconfig: '{env://NO_SUCH_KUBECONFIG}', modules } },
    },
    { spec: { distribution } },
    rest,
  );
}

export const ACCOUNT = '111122223333';

const unread = '{file:///no/such/key}';
const calico = { networking: { type: 'calico' } };

/** What each kind has beside the distribution, and the modules that it must have. */
const OF_KIND = {
  OnPremises: {
    kubernetes: {
      ssh: { username: 'root', keyPath: unread },
      dnsZone: 'example.com',
      controlPlaneAddress: 'api.example.com:6443',
      podCidr: '172.16.0.0/17',
    },
    distribution: { modules: calico },
  },
  Immutable: {
    infrastructure: { ssh: { privateKeyPath: unread } },
    kubernetes: {
      controlPlane: { address: 'api.example.com:6443', members: [{ hostname: 'cp1.example.com' }] },
      networking: { podCIDR: '172.16.0.0/17' },
    },
    distribution: { modules: calico },
  },
  EKSCluster: { region: 'eu-west-1', tags: { env: unread }, kubernetes: { nodeAllowedSshPublicKey: unread } },
};

export const OTHER_KINDS = Object.keys(OF_KIND) as (keyof typeof OF_KIND)[];

/** The same cluster as `furyctl()` gives, in a kind that creates machines too. */
export function ofKind(kind: keyof typeof OF_KIND, modules: any = {}, spec: any = {}): any {
  return deepMerge(furyctl({}, { kind, spec: OF_KIND[kind] }), { spec: { distribution: { modules } } }, { spec });
}

/** Saves a furyctl.yaml beside other files, and gives its path. */
export function saved(file: object | string, others: Record<string, string> = {}): string {
  const text = typeof file === 'string' ? file : toYaml(file as any);
  return join(folderWith({ ...others, 'furyctl.yaml': text }), 'furyctl.yaml');
}

/** Synthesizes in memory the one cluster of a file. Bad input throws a `ConfigError`. */
export async function synthFile(path: string, options: InputOptions = {}) {
  const read: Diagnostic[] = [];
  const [input] = await readInputs([path], options, new Reporter((diagnostic) => read.push(diagnostic)));
  if (!input || read.some(isError)) throw new ConfigError(read.filter(isError));
  const { name, props, locate } = input;
  return synthOne(name, (app) => {
    for (const diagnostic of read) app.report.forward(diagnostic);
    app.addCluster(name, (scope) => new ClusterChart(scope, name, props), { locate });
  });
}

/** An inventory names the field that takes a Secret as the user wrote it, which in a file has a longer path. */
export function asFromProps(files: Record<string, string>): Record<string, string> {
  const shorter = (text: string) => text.replace(/"field":"spec\.(distribution\.)?/g, '"field":"');
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [path, shorter(text)]));
}
