import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseObjects } from '../../../lib/engines/parse-objects';
import { ACCOUNT, synthFile } from '../../support/furyctl';
import { needs, render, tempFolder } from '../support';
import { corpusFiles } from './corpus-files';
import { KFD_CHECKOUT } from './upstream-schema';

const COMPARED = /^(Deployment|StatefulSet|DaemonSet|CronJob|Job|Prometheus|Alertmanager|Service|Role|ClusterRole)$/;

/** KFD's objects that we have under another name. */
const RENAMED: [RegExp, string][] = [
  [/^(Prometheus monitoring\/)k8s$/, '$1kube-prometheus-stack-prometheus'],
  [/^(Alertmanager monitoring\/)main$/, '$1kube-prometheus-stack-alertmanager'],
  [/^(Service monitoring\/|ClusterRole )(prometheus|alertmanager)-(k8s|main)$/, '$1kube-prometheus-stack-$2'],
  [/^(Service kube-system\/)(kube-controller-manager|kube-scheduler)$/, '$1kube-prometheus-stack-$2'],
  [/^(Service kube-system\/)etcd-metrics$/, '$1kube-prometheus-stack-kube-etcd'],
  [/^DaemonSet monitoring\/kube-proxy-metrics$/, 'DaemonSet kube-system/kube-proxy-metrics'],
  [/^Service monitoring\/kube-proxy-metrics$/, 'Service kube-system/kube-proxy-metrics-proxy'],
  [/^Service calico-system\/felix-metrics$/, 'Service calico-system/calico-node-metrics-proxy'],
  [/^(Service external-dns\/external-dns)-metrics(-\w+)$/, '$1$2'],
  [/^ClusterRole k8s-sidecar$/, 'ClusterRole grafana-clusterrole'],
  [/^ClusterRole prometheus-adapter$/, '$&-resource-reader'],
  [/^ClusterRole resource-metrics-server-resources$/, 'ClusterRole prometheus-adapter-server-resources'],
  [/^ClusterRole system:aggregated-metrics-reader$/, 'ClusterRole prometheus-adapter-metrics-reader'],
  [/^Role cert-manager\/(.*:leaderelection)$/, 'Role kube-system/$1'],
  [/^(DaemonSet .*|Service .*)-nginx(?:-controller)?-(external|internal)$/, '$1-nginx-$2-controller'],
  [/^(Service .*)-controller-admission-(external|internal)$/, '$1-$2-controller-admission'],
  [/^(Service ingress-nginx\/ingress-nginx)-controller-metrics$/, '$1-external-controller-metrics'],
  [/^(ClusterRole |Role ingress-nginx\/)ingress-nginx$/, '$&-external'],
  [/^(Job .*minio.*?)(-buckets)?-setup$/, '$1-post-job'],
  [/^StatefulSet (kube-system\/minio)$/, 'Deployment $1'],
  [/^Service logging\/loki-stack$/, 'Service logging/loki-distributed-gateway'],
];

/** Those that we do not have, as docs/furyctl-kinds.md lists them. */
const LEFT_OUT: Record<string, RegExp> = {
  "Mimir's load generator": /mimir-distributed-continuous-test/,
  'it has no replica, and only lists images': /dummy-dictionary-calico-images$/,
  'the pods are scraped': /^Service .*\/(gatekeeper-audit-service|haproxy-ingress.*-(admin|metrics))$/,
  'they are not scraped': /^Service .*\/(typha-metrics|loki-distributed-gateway-exporter)$/,
  "the proxy has Kubernetes' own role for that": /^ClusterRole kube-proxy-metrics$/,
  'the role of a helper that we do not run':
    /Role (.*\/)?(wait-for-minio|blackbox-exporter|loki-distributed-clusterrole|prometheus-k8s-config)$|^Role monitoring\/kube-state-metrics$/,
  'cert-manager has removed it': /cert-manager-tokenrequest$/,
};

function namesOf(objects: readonly any[]): string[] {
  return objects
    .filter(({ kind }) => COMPARED.test(kind))
    .map(({ kind, metadata }) => `${kind} ${kind === 'ClusterRole' ? '' : `${metadata.namespace}/`}${metadata.name}`);
}

/** What furyctl would apply. It looks for updates whatever it is told, so it runs with no network. */
function furyctlObjects(path: string): any[] {
  const [folder, checkout] = [tempFolder(), resolve(KFD_CHECKOUT!)];
  cpSync(dirname(path), folder, { recursive: true });
  // It takes only its checkout's version, and wants the SSH key that Flotilla does not read.
  const text = readFileSync(path, 'utf8')
    .replace(/distributionVersion: .*/, 'distributionVersion: v1.35.1')
    .replace(/(nodeAllowedSshPublicKey:) .*/, '$1 ssh-rsa x')
    .replace('path: dummy/', 'path: ./dummy/');
  writeFileSync(join(folder, 'input.yaml'), text);
  symlinkSync(join(checkout, 'vendor'), join(folder, 'vendor'));
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
    stdio: 'pipe',
    maxBuffer: 2 ** 28,
  } as const;
  const flags = [
    '--disable-analytics',
    '--config',
    'input.yaml',
    '--distro-location',
    join(checkout, 'distribution'),
    '--workdir',
    folder,
  ];
  execFileSync('unshare', ['-rn', 'furyctl', 'dump', 'template', ...flags], options);
  const build = ['build', '--load-restrictor', 'LoadRestrictionsNone', 'distribution/manifests'];
  return parseObjects(String(execFileSync('kustomize', build, options)), path);
}

needs({
  data: true,
  charts: true,
  programs: ['furyctl', 'unshare'],
  folders: { FLOTILLA_TEST_KFD: KFD_CHECKOUT },
}).describe("beside the real furyctl's output", () => {
  test.each(corpusFiles().filter(([, path]) => path.includes('kfd-kinds')))(
    '%s lacks no workload, Service or role, and gives IAM roles to the same accounts',
    async (_, path) => {
      const theirs = furyctlObjects(path);
      const { objects } = await render(await synthFile(path, { awsAccount: ACCOUNT }));
      const ours = namesOf(objects);
      const missing = namesOf(theirs)
        .filter((name) => !ours.includes(name) && !Object.values(LEFT_OUT).some((pattern) => pattern.test(name)))
        .filter((name) => !RENAMED.some(([from, to]) => from.test(name) && ours.includes(name.replace(from, to))));
      expect(namesOf(theirs).length).toBeGreaterThan(100);
      expect(missing).toEqual([]);
      const withRole = (list: any[]) =>
        list
          .filter(({ metadata }) => metadata.annotations?.['eks.amazonaws.com/role-arn'])
          .map(({ kind, metadata }) => `${kind} ${metadata.namespace}/${metadata.name}`)
          .sort();
      expect(withRole(objects)).toEqual(withRole(theirs));
    },
    900_000,
  );
});
