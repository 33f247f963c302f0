import { Construct } from 'constructs';
import {
  addSizing,
  allowTraffic,
  GATEWAY_API,
  hasGateway,
  type Placement,
  podIdentityOf,
  Release,
  type ReleaseOverrides,
  Unit,
} from '../../addon';
import { CERT_MANAGER_CHART, CERT_MANAGER_FACTS, CERT_MANAGER_NAMESPACE, certManagerTraffic } from './chart';
import { type AcmeIssuer, addClusterIssuer } from './cluster-issuer';
import { addCertManagerMonitors } from './monitors';
import { CERT_MANAGER_SIZING } from './sizing';
import { certManagerValues } from './values';

export interface CertManagerOptions {
  /** `false` for only the issuer. */
  readonly install: boolean;
  readonly placement: Placement;
  readonly overrides?: ReleaseOverrides;
  readonly issuer?: AcmeIssuer;
}

export class CertManager extends Construct {
  constructor(scope: Construct, { install, placement, overrides, issuer }: CertManagerOptions) {
    super(scope, 'cert-manager');
    addSizing(this, CERT_MANAGER_SIZING);
    if (issuer) addClusterIssuer(this, issuer, placement);
    if (!install) return;
    const namespace = CERT_MANAGER_NAMESPACE;
    const usesDns = issuer !== undefined && (issuer.solvers ?? issuer.zoneSolvers).length > 0;
    // With its support for Gateways on, it does not start until their CRDs exist.
    const withGateway = hasGateway(this);
    new Release(new Unit(this, 'cert-manager', { needs: withGateway ? [GATEWAY_API] : undefined }), 'cert-manager', {
      ...CERT_MANAGER_FACTS,
      renders: { ...CERT_MANAGER_FACTS.renders, ...(withGateway && { ConfigMap: ['cert-manager'] }) },
      namespace,
      chart: CERT_MANAGER_CHART,
      values: {
        ...certManagerValues(placement, usesDns, podIdentityOf(issuer?.credentials)),
        config: withGateway ? { gatewayAPI: { enabled: true } } : undefined,
      },
      overrides,
    });
    allowTraffic(this, certManagerTraffic);
    addCertManagerMonitors(this);
  }
}
