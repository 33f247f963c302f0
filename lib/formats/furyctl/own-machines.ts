import type { FieldPath } from '../../base/diagnostics';
import { type JsonObject, stringAt, valueAt } from '../../base/json';
import { validateProps } from '../../kernel/validation';
import type { OtherSections, Written } from './other-sections';

const KUBERNETES = ['spec', 'kubernetes'];
const ETCD = [...KUBERNETES, 'etcd'];
const ETCD_PORT = 2379;
const CILIUM_MASK = 24;

/** Where a kind has what the modules need to know of its machines. */
interface Layout {
  readonly podCidr: FieldPath;
  readonly apiServer: FieldPath;
  readonly defaultKubeProxy: string;
  loadBalancers(file: OtherSections): Written<string[]> | undefined;
  /** Absent where etcd runs on the control-plane nodes. */
  etcdHosts(file: OtherSections): Written<string[]> | undefined;
  /** The name in a member's certificate. Absent where each control-plane node has a member on loopback. */
  etcdMember(file: OtherSections): Written | undefined;
}

const ON_PREMISES: Layout = {
  podCidr: [...KUBERNETES, 'podCidr'],
  apiServer: [...KUBERNETES, 'controlPlaneAddress'],
  defaultKubeProxy: 'ipvs',
  loadBalancers: (file) =>
    file.raw([...KUBERNETES, 'loadBalancers', 'enabled']) === true
      ? file.each([...KUBERNETES, 'loadBalancers', 'hosts'], 'ip')
      : undefined,
  etcdHosts: (file) => file.each([...ETCD, 'hosts'], 'ip'),
  etcdMember(file) {
    const name = file.text([...ETCD, 'hosts', 0, 'name']);
    const zone = name && (file.text([...ETCD, 'hosts', 0, 'dnsZone']) ?? file.required([...KUBERNETES, 'dnsZone']));
    return name && zone && { ...name, value: `${name.value}.${zone.value}` };
  },
};

const IMMUTABLE: Layout = {
  podCidr: [...KUBERNETES, 'networking', 'podCIDR'],
  apiServer: [...KUBERNETES, 'controlPlane', 'address'],
  defaultKubeProxy: 'nftables',
  loadBalancers: (file) => file.each(['spec', 'infrastructure', 'loadBalancers', 'members'], 'hostname'),
  etcdHosts: (file) => file.each([...ETCD, 'members'], 'hostname'),
  etcdMember: (file) =>
    file.text([...ETCD, 'members', 0, 'hostname']) ??
    file.required([...KUBERNETES, 'controlPlane', 'members', 0, 'hostname']),
};

export const readOnPremises = (props: JsonObject, file: OtherSections): JsonObject => read(ON_PREMISES, props, file);
export const readImmutable = (props: JsonObject, file: OtherSections): JsonObject => read(IMMUTABLE, props, file);

function read(layout: Layout, props: JsonObject, file: OtherSections): JsonObject {
  const kubeProxy = kubeProxyOf(layout, file);
  if (valueAt(props, 'modules', 'networking')) {
    file.set('modules.networking.kubeProxy', kubeProxy);
    readPodRange(layout, props, file);
  }
  if (kubeProxy.value === 'none' || valueAt(props, 'modules', 'auth', 'oidcKubernetesAuth', 'enabled') === true) {
    file.set('common.apiServerAddress', file.required(layout.apiServer));
  }
  if (stringAt(props, 'modules', 'monitoring', 'type') !== 'none') {
    file.set('modules.monitoring.kubeProxyOnLoopback', { value: kubeProxy.value !== 'none', path: kubeProxy.path });
    file.set('modules.monitoring.etcd', { value: {}, path: ETCD });
    file.set('modules.monitoring.etcd.hosts', layout.etcdHosts(file));
    file.set('modules.monitoring.loadBalancers.hosts', layout.loadBalancers(file));
  }
  if ((stringAt(props, 'modules', 'dr', 'etcdBackup', 'type') ?? 'none') !== 'none') {
    const member = layout.etcdMember(file);
    file.set('modules.dr.etcdBackup.pkiFolder', { value: '/etc/etcd/pki', path: ETCD });
    file.set('modules.dr.etcdBackup.endpoint', member && { ...member, value: `https://${member.value}:${ETCD_PORT}` });
  }
  if (stringAt(props, 'modules', 'utilities', 'headlamp', 'type') === 'sso') {
    const prefix = file.text([...KUBERNETES, 'advanced', 'oidc', 'group_prefix']);
    file.set('modules.utilities.headlamp.oidcGroupPrefix', prefix);
  }
  return props;
}

function readPodRange(layout: Layout, props: JsonObject, file: OtherSections): void {
  const at = (...path: string[]): unknown => valueAt(props, 'modules', 'networking', ...path);
  const range = (block: string): void => {
    if (at(block, 'podCidr') === undefined)
      file.set(`modules.networking.${block}.podCidr`, file.required(layout.podCidr));
  };
  if (at('type') === 'calico') range('tigeraOperator');
  if (at('type') === 'cilium' || at('cilium')) {
    range('cilium');
    file.set('modules.networking.cilium.maskSize', { value: CILIUM_MASK, path: layout.podCidr });
  }
}

function kubeProxyOf(layout: Layout, file: OtherSections): Written {
  const path = [...KUBERNETES, 'advanced', 'kubeProxy'];
  validateProps('FuryctlKubeProxy', file.raw(path) ?? {}, file.report.at(...path));
  const fallback = file.raw([...path, 'enabled']) === false ? 'none' : layout.defaultKubeProxy;
  return file.text([...path, 'type']) ?? { value: fallback, path };
}
