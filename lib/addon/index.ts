export { unpack } from '../base/archive';
export { credentialPaths } from '../base/credentials';
export { ConfigError, type Diagnostic, type FieldPath, isError, passes, Reporter, SILENT } from '../base/diagnostics';
export { type HostPort, parseHostPort } from '../base/host-port';
export {
  deepMerge,
  definedOf,
  isJsonObject,
  type JsonObject,
  type JsonValue,
  leafPaths,
  listAt,
  mapAt,
  mapStrings,
  settle,
  stepsOfPointer,
  stringAt,
  stringsIn,
  valueAt,
} from '../base/json';
export { labelOf, shorten } from '../base/names';
export { isGoDuration, isPrometheusDuration } from '../base/schema/durations';
export { FORMATS, isDnsSubdomain, isVersionRange } from '../base/schema/formats';
export { conceal, holdsConcealed, reveal, revealText, rewriteText } from '../base/secret-text';
export { byKey, compare } from '../base/sorting';
export { didYouMean } from '../base/suggest';
export { displayPath, readBytes, readText } from '../base/user-files';
export { withValue } from '../base/with-value';
export { parseYaml, readYamlFile, YamlDocument } from '../base/yaml/reader';
export { typeScalar } from '../base/yaml/scalars';
export { toYaml, toYamlDocuments } from '../base/yaml/writer';
export { oncePerApp } from '../kernel/app-cache';
export { builtInKind, isBuiltInClusterScoped, isBuiltInGroup } from '../kernel/built-in-apis';
export type { CommonProps, Profile, Resources } from '../kernel/common-props';
export { DEPENDENCIES, dependenciesOf } from '../kernel/dependencies';
export { download } from '../kernel/downloads';
export { environmentOf, setEnvironment } from '../kernel/environment';
export type {
  Alias,
  ChartFacts,
  ChartOverride,
  ChartSource,
  GitChart,
  LocalChart,
  ReleaseOverrides,
  RepositoryChart,
} from '../kernel/helm/chart-facts';
export { isArchiveUrl, LONGEST_RELEASE_NAME } from '../kernel/helm/names';
export { mergePatch, OPTIONAL_PATCH, patching, podPatch } from '../kernel/helm/post-renderers';
export { majorOf, Release, type ReleaseProps } from '../kernel/helm/release';
export { chartVersionOf } from '../kernel/helm/versions';
export { type ChartImage, mirrorsOf, nest, parseImage, useImage, usePullSecrets } from '../kernel/images';
export { TLS_IDENTITY_NAME } from '../kernel/inventory';
export {
  apiOf,
  BUILT_IN_NAMESPACES,
  definedApi,
  describeObject,
  FLUX_NAMESPACE,
  groupOf,
  identityOf,
  isAddressPool,
  KEEP_ON_UNINSTALL,
  type KubernetesObject,
  kube,
  NEVER_PRUNE,
  objectOf,
  type StringMap,
} from '../kernel/kubernetes';
export { kubernetesVersionOf } from '../kernel/kubernetes-version';
export { Manifest } from '../kernel/manifest';
export type { Guarded, UnitProps } from '../kernel/model';
export { ensureNamespace, exemptNamespaces, PRIVILEGED_LABELS, systemNamespaces } from '../kernel/namespaces';
export { addCheck, addFinalizer, addTransform } from '../kernel/phases';
export {
  type Placement,
  type PlacementOverrides,
  perNode,
  resolvePlacement,
  type Toleration,
} from '../kernel/placement';
export type { DataProtection, ObjectSelector } from '../kernel/protection/props';
export { ENDPOINTS } from '../kernel/records';
export { type BuiltCluster, clusterSoFar, defineRegistry, type Registry } from '../kernel/registry';
export { storeNamedBy } from '../kernel/secrets/external';
export type { ExternalSecretRef, SecretRef, SecretReference } from '../kernel/secrets/props';
export { literalCredentials, refuseCredentials } from '../kernel/secrets/public';
export {
  isSecretReference,
  requireSecret,
  type SecretFormat,
  type SecretHandle,
  type SecretPart,
  useSecret,
} from '../kernel/secrets/secrets';
export { type LabelSelector, selects } from '../kernel/selectors';
export { defineService, type Service } from '../kernel/services';
export { addShared } from '../kernel/shared-units';
export { engineCapabilities } from '../kernel/tree-app';
export { freeId, Unit } from '../kernel/unit';
export { UNITS } from '../kernel/unit-info';
export { Addon, type BuildContext } from '../kit/addon';
export type { AddonClass, AddonProps, AddonRules } from '../kit/addon-rules';
export {
  type Dashboard,
  type DashboardMetadata,
  dashboardMetadata,
  FOLDER_ANNOTATION,
  podPanels,
  rateOf,
  shareOf,
  slowestOf,
} from '../kit/dashboards';
export { CopyFilter, reportLeftOut } from '../kit/helm/copy-filter';
export { withLocalDependencies } from '../kit/helm/dependencies';
export { helmIgnores, toExpression } from '../kit/helm/ignore';
export { imageMoves } from '../kit/helm/image-moves';
export { shieldFromTpl } from '../kit/helm/text';
export { guardValuesFile } from '../kit/helm/values-file';
export { LOAD_BALANCER } from '../kit/load-balancer';
export { type Alert, addMonitors, type Relabeling, type Scrape } from '../kit/monitors';
export { allowCall, allowTraffic, guardTraffic } from '../kit/network/policies';
export { component, instance, type Listener, named, openOn, scrapedOn, type Traffic } from '../kit/network/traffic';
export type { OptionalPackageProps, OptionalReleaseProps, PackageProps } from '../kit/package-props';
export { guardPodNetwork, POD_RANGE_CHANGE, SERVICE_PROXY_CHANGE } from '../kit/pod-network';
export { checkResources, quantityValue, resolveResources } from '../kit/resources';
export { secretValues } from '../kit/secrets/as-values';
export { keyedSecret } from '../kit/secrets/keyed';
export { requireNamedSecrets } from '../kit/secrets/named';
export { buildSeparately, type SeparateChart } from '../kit/separate-chart';
export type {
  AuthService,
  BasicAuthCredentials,
  GatewayParent,
  IngressClassSettings,
  IngressController,
  IngressService,
  Services,
} from '../kit/services';
export { hasGateway, servicesOf } from '../kit/services';
export { addSizing } from '../kit/sizing/apply';
export { podFields } from '../kit/sizing/patches';
export { ONE_AT_A_TIME } from '../kit/sizing/replicas';
export { resourcesFor } from '../kit/sizing/requests';
export {
  type Appended,
  mounts,
  profileOf,
  type Replicated,
  type Requests,
  type Sizing,
  type SizingContext,
  type ValuesByPath,
} from '../kit/sizing/sizing';
export { assumeApi, type ChartPart, checkNotServed, isEnabled, type Switch, withoutParts } from '../kit/switches';
export { useCommon } from '../kit/use-common';
export { GATEWAY_API } from '../kit/web/backends';
export { markOpen } from '../kit/web/endpoint-records';
export {
  type ControllerRole,
  type Exposure,
  guardControllerLayout,
  type IngressControllerOptions,
  withRole,
} from '../kit/web/ingress-controller';
export { checkIngressKeys } from '../kit/web/ingress-keys';
export { LOGIN_PROXY_LABELS } from '../kit/web/login-proxy';
export { LOGIN_PORT } from '../kit/web/login-proxy-script';
export { declareOwnLogin, type OwnLogin } from '../kit/web/outside-addresses';
export { GATEWAY_HOSTS, isDirectlyUnder, parentRefOf } from '../kit/web/publication';
export { type SsoRoute, ssoRoutes } from '../kit/web/sso-routes';
export { addTrustedCa, type TrustedCa } from '../kit/web/trusted-ca';
export { type IngressOverride, WebEndpoint } from '../kit/web/web-endpoint';
export {
  type Cloud,
  checkAzureIdentity,
  isKeyless,
  type KeylessCredentials,
  type PodIdentity,
  podIdentityOf,
  TOKEN_SERVICES,
  type WorkloadIdentity,
} from '../kit/workload-identity';
export {
  CLAIMS_ARE_FIXED,
  LINUX_NODES,
  ON_CONTROL_PLANE,
  preferApart,
  REPLACE_IN_PLACE,
  TOLERATE_ALL,
} from '../kit/workloads';
export * from './types';
