import type { Construct } from 'constructs';
import { addFinalizer, environmentOf, GATEWAY_API, type Placement, type Reporter, valueAt } from '../../addon';
import { addCertificates, SOLVED_ON_GATEWAY } from '../../components/cert-manager/certificates';
import { ENVOY_NAMESPACE as namespace } from '../../components/envoy-gateway/chart';
import { EnvoyGateway } from '../../components/envoy-gateway/envoy-gateway';
import { Gateway } from '../../components/envoy-gateway/gateway';
import { certificateName, type GatewayTls } from '../../components/envoy-gateway/listeners';
import { useDefaultCertificate } from './default-certificate';
import { issuerNameOf, usesIssuer } from './entrances';
import { checkExposure, exposureOf } from './exposure';
import { rolesOf } from './families';
import type { GatewayConfig, IngressConfig } from './props';

/** Envoy Gateway, its Gateways and their certificates, if the config asks for them. `report` is at the gateway block. */
export function addGateways(scope: Construct, config: IngressConfig, placement: Placement, report: Reporter): void {
  const { gateway } = config;
  if (gateway?.type !== 'single' && gateway?.type !== 'dual') return;
  checkCrdsAreFree(scope, gateway, report);
  new EnvoyGateway(scope, placement, gateway);
  const provider = gateway.tls?.provider ?? 'certManager';
  const certificate = { namespace, name: 'gateway-global-tls-cert', tls: gateway.tls, report };
  const clusterIssuer = usesIssuer({ tls: provider }) ? issuerNameOf(config) : undefined;
  const tls: GatewayTls = {
    defaultCertificate: useDefaultCertificate(scope, config, certificate),
    wildcardDomain: provider === 'wildcard' ? config.baseDomain : undefined,
    clusterIssuer,
  };
  const gateways = rolesOf(gateway.type).map((role) => {
    const own = role === 'single' ? undefined : gateway[role];
    const exposure = exposureOf(scope, role, gateway.service, own?.service);
    const field = own?.service ? report.at(role, 'service') : report.at('service');
    checkExposure(scope, exposure, exposure.type === 'LoadBalancer', field);
    const hosts = [...(gateway.hosts ?? []), ...(own?.hosts ?? [])];
    return new Gateway(scope, { role, exposure, placement, tls, hosts });
  });
  if (!clusterIssuer) return;
  addFinalizer(scope, (cluster) => {
    const hosts = [...new Set(gateways.flatMap((one) => one.certifiedHosts(cluster)))];
    const labels = SOLVED_ON_GATEWAY;
    const certificates = hosts.map((host) => ({ name: certificateName(host), namespace, host, clusterIssuer, labels }));
    if (certificates.length > 0) addCertificates(scope, 'gateway-certificates', certificates);
  });
}

function checkCrdsAreFree(scope: Construct, { values }: GatewayConfig, report: Reporter): void {
  const isServed = environmentOf(scope).apis?.some((api) => api.split('/')[0] === GATEWAY_API);
  if (!isServed || valueAt(values, 'crds', 'enabled') === false) return;
  report
    .at('type')
    .error(
      `installs Envoy Gateway, whose chart would replace the CRDs of ${GATEWAY_API} that the cluster's apis list`,
      "use the type existing, or install Envoy Gateway's own CRDs yourself and set values.crds.enabled to false",
    );
}
