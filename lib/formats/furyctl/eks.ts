import type { FieldPath } from '../../base/diagnostics';
import { type JsonObject, type JsonValue, mapAt, stringAt, valueAt } from '../../base/json';
import { type PlacementOverrides, resolvePlacement } from '../../kernel/placement';
import { validateProps } from '../../kernel/validation';
import type { OtherSections, Written } from './other-sections';

const MODULES = ['spec', 'distribution', 'modules'];
const CONTROLLERS = ['nginx', 'haproxy'];

/** An NLB that leads to the nodes, and passes the client's address on by the PROXY protocol. */
const SERVICE: JsonObject = {
  type: 'LoadBalancer',
  externalTrafficPolicy: 'Cluster',
  proxyProtocol: true,
};

/** What every part of the conversion needs. */
interface Eks {
  readonly props: JsonObject;
  readonly file: OtherSections;
  /** The cluster's name at AWS, which need not be a DNS label. */
  readonly name: Written;
  readonly region: Written;
  /** The workload identity of a role in the account. */
  role(name: string): Written<JsonValue> | undefined;
}

/** Adds what furyctl always installs on EKS, and gives the props without the fields that only that kind has. */
export function readEks(props: JsonObject, file: OtherSections, account: string | undefined): JsonObject {
  const [name, region] = [file.required(['metadata', 'name']), file.required(['spec', 'region'])];
  const isAccount = /^\d{12}$/.test(account ?? '');
  if (!isAccount) {
    const problem = account === undefined ? 'is not in the file' : `must be twelve digits, not "${account}"`;
    file.report
      .at('kind')
      .error(
        `the IAM roles of an EKSCluster need the id of its AWS account, which ${problem}`,
        'pass --aws-account <id>',
      );
  }
  const blocks = { dns: file.raw([...MODULES, 'ingress', 'dns']) };
  validateProps('EksIngress', blocks, file.report.at(...MODULES, 'ingress'));
  const ours = withoutEksFields(props, file);
  if (!name || !region) return ours;
  const role = (roleName: string): Written<JsonValue> | undefined => {
    const arn = `arn:${partitionOf(region.value)}:iam::${account}:role/${roleName}`;
    const value = { workloadIdentity: { annotations: { 'eks.amazonaws.com/role-arn': arn } } };
    return isAccount ? { value, path: name.path } : undefined;
  };
  const eks = { props, file, name, region, role };
  for (const add of [addNetworking, addAws, addLoadBalancers, addDns, addIssuer, addVelero]) add(eks);
  return ours;
}

function partitionOf(region: string): string {
  if (region.startsWith('us-gov-')) return 'aws-us-gov';
  return region.startsWith('cn-') ? 'aws-cn' : 'aws';
}

function withoutEksFields(props: JsonObject, file: OtherSections): JsonObject {
  const issuer = ['ingress', 'certManager', 'clusterIssuer', 'type'];
  const fields: FieldPath[] = [
    ['ingress', 'dns'],
    ['aws', 'loadBalancerController'],
    ['aws', 'overrides', 'ingresses'],
    ['aws', 'clusterAutoscaler', 'overrides', 'iamRoleName'],
    ['aws', 'ebsCsiDriver', 'overrides', 'iamRoleName'],
    ...(stringAt(props, 'modules', ...issuer) === 'dns01' ? [issuer] : []),
  ];
  for (const key of ['ebsCsiDriver', 'ebsSnapshotController']) {
    const { overrides, enabled } = mapAt(props, 'modules', 'aws', key);
    if (enabled || !Object.values(mapAt(overrides)).some(Boolean)) continue;
    file.report
      .at(...MODULES, 'aws', key, 'overrides')
      .warn('has no effect: furyctl makes this an EKS add-on, which is not in the tree', 'remove it');
  }
  return fields.reduce((rest, path) => without(rest, ['modules', ...path]), props);
}

function without(map: JsonObject, [key = '', ...below]: FieldPath): JsonObject {
  if (valueAt(map, key, ...below) === undefined) return map;
  const { [key]: _, ...rest } = map;
  return below.length === 0 ? rest : { ...map, [key]: without(mapAt(map, key), below) };
}

function fixed(value: JsonValue, ...module: string[]): Written<JsonValue> {
  return { value, path: [...MODULES, ...module] };
}

function addNetworking({ file }: Eks): void {
  const policyOnly = { type: 'calico', tigeraOperator: { cni: 'AmazonVPC', whisker: false } };
  file.set('modules.networking', fixed(policyOnly, 'networking'));
  file.set('modules.monitoring.kubeProxyOnLoopback', fixed(true, 'monitoring'));
}

function roleOf({ file, name, role }: Eks, key: string, suffix: string): Written<JsonValue> | undefined {
  return role(file.text([...MODULES, 'aws', key, 'overrides', 'iamRoleName'])?.value || `${name.value}-${suffix}`);
}

function addAws(eks: Eks): void {
  const { file, name, region } = eks;
  const ownsDriver = valueAt(eks.props, 'modules', 'aws', 'ebsCsiDriver', 'enabled') === true;
  const eksAddOn = { enabled: false };
  const storageClass = { parameters: { type: 'gp2', fsType: 'ext4' } };
  file.set('modules.aws', fixed({ ebsCsiDriver: eksAddOn, ebsSnapshotController: eksAddOn, storageClass }, 'aws'));
  file.set('modules.aws.region', region);
  file.set('modules.aws.clusterName', name);
  file.set('modules.aws.clusterAutoscaler.credentials', roleOf(eks, 'clusterAutoscaler', 'cluster-autoscaler'));
  file.set(
    'modules.aws.ebsCsiDriver.credentials',
    ownsDriver ? roleOf(eks, 'ebsCsiDriver', 'aws-ebs-csi-driver') : undefined,
  );
}

/** The placement that a package's and its module's `overrides` give; absent for the cluster's. */
function placementAt(props: JsonObject, module: string, key: string): Written<JsonValue> | undefined {
  const levels = [[module, key], [module]].map((path) => mapAt(props, 'modules', ...path, 'overrides'));
  const value = resolvePlacement(...(levels as PlacementOverrides[]));
  return value.nodeSelector || value.tolerations ? fixed(value, module, key, 'overrides') : undefined;
}

function controllerTypes(props: JsonObject): string[] {
  return CONTROLLERS.map((key) => stringAt(props, 'modules', 'ingress', key, 'type') ?? 'none');
}

function addLoadBalancers(eks: Eks): void {
  const { props, file, name, region } = eks;
  const key = 'loadBalancerController';
  validateProps('EksPackage', file.raw([...MODULES, 'aws', key]) ?? {}, file.report.at(...MODULES, 'aws', key));
  file.set('modules.loadBalancer.type', fixed('aws', 'aws', key));
  file.set('modules.loadBalancer.aws.clusterName', name);
  file.set('modules.loadBalancer.aws.region', region);
  file.set('modules.loadBalancer.aws.credentials', roleOf(eks, key, 'aws-lb-controller'));
  file.set('modules.loadBalancer.overrides', placementAt(props, 'aws', key));
  for (const [index, type] of controllerTypes(props).entries()) {
    const controller = CONTROLLERS[index] ?? '';
    if (type !== 'none') file.set(`modules.ingress.${controller}.service`, fixed(SERVICE, 'ingress', controller));
  }
}

function addDns({ props, file, name, region, role }: Eks): void {
  const types = controllerTypes(props);
  if (types.every((type) => type === 'none')) return;
  const dual = types.includes('dual');
  for (const visibility of dual ? ['public', 'private'] : ['public']) {
    const zone = `modules.dns.zones.${visibility}`;
    const settings = { type: 'route53', visibility, region: region.value, ownerId: `${name.value}-${visibility}` };
    file.set(zone, fixed(settings, 'ingress', 'dns', visibility));
    file.set(`${zone}.domain`, file.text([...MODULES, 'ingress', 'dns', visibility, 'name']));
    file.set(`${zone}.credentials`, role(`${name.value}-e-dns-${visibility}`));
  }
  const internal = dual ? file.text([...MODULES, 'ingress', 'baseDomain']) : undefined;
  file.set('modules.dns.zones.public.excludeDomains', internal && { ...internal, value: [internal.value] });
  file.set('modules.dns.overrides', placementAt(props, 'ingress', 'dns'));
}

/** The solver finds the public zone by its name, since only Terraform knows its id. */
function addIssuer({ props, file, name, region, role }: Eks): void {
  const path = ['ingress', 'certManager', 'clusterIssuer'];
  if (stringAt(props, 'modules', ...path, 'type') !== 'dns01') return;
  const issuer = ['modules', ...path].join('.');
  file.set(`${issuer}.solvers`, fixed([{ dns01: { route53: { region: region.value } } }], ...path, 'type'));
  file.set(`${issuer}.credentials`, role(`${name.value}-cert-manager`));
}

function addVelero({ props, file, role }: Eks): void {
  const bucket = stringAt(props, 'modules', 'dr', 'velero', 'eks', 'bucketName');
  if (bucket) file.set('modules.dr.velero.eks.credentials', role(`${bucket}-velero-backup`));
}
