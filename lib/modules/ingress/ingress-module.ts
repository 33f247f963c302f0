import type { Construct } from 'constructs';
import {
  Addon,
  type AddonRules,
  checkNotServed,
  deepMerge,
  isEnabled,
  type PackageProps,
  type Placement,
  type Reporter,
  resolvePlacement,
  useSecret,
} from '../../addon';
import { CertManager } from '../../components/cert-manager/cert-manager';
import type { AcmeIssuer } from '../../components/cert-manager/cluster-issuer';
import { Forecastle } from '../../components/forecastle/forecastle';
import { checkIngress } from './checks';
import { DEFAULT_CERTIFICATE } from './default-certificate';
import { type InstalledFamily, installedFamilies } from './families';
import { challengeGateway, gatewaysOf, ingressServiceOf } from './gateways';
import type { IngressConfig, IngressModuleProps } from './props';

/** HAProxy or nginx, cert-manager with its issuer, and the directory of UIs. */
export class IngressModule extends Addon {
  static readonly rules: AddonRules<IngressConfig, 'ingress'> = {
    key: 'ingress',
    schema: 'IngressModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 20 },
    check: checkIngress,
    offers: (config) => ({ ingress: ingressServiceOf(config) }),
  };

  constructor(scope: Construct, id: string, props: IngressModuleProps) {
    super(scope, id);
    this.assemble(IngressModule.rules, props, ({ common, services, report }) => {
      const { certManager, forecastle, overrides } = props;
      const place = (part?: PackageProps): Placement => resolvePlacement(part?.overrides, overrides, common);
      checkNotServed(this, 'cert-manager.io', certManager, report.at('certManager'));
      new CertManager(this, {
        install: isEnabled(certManager),
        placement: place(certManager),
        overrides: certManager,
        issuer: issuerOf(props),
      });
      for (const family of installedFamilies(props)) this.addControllers(family, place(family.config), report);
      if (!services.ingress || !isEnabled(forecastle)) return;
      new Forecastle(this, {
        placement: place(forecastle),
        overrides: forecastle,
        ingress: overrides?.ingresses?.forecastle,
      });
    });
  }

  private addControllers(family: InstalledFamily, placement: Placement, report: Reporter): void {
    const { key, namespace, config } = family;
    const certificate =
      config.tls?.provider === 'secret'
        ? useSecret(this, {
            namespace,
            name: family.certificateName,
            format: DEFAULT_CERTIFICATE,
            source: config.tls.secret,
            report: report.at(key, 'tls', 'secret'),
          })
        : undefined;
    for (const role of family.roles) {
      const values = deepMerge(config.values, role === 'single' ? undefined : config[role]?.values);
      const overrides = { chart: config.chart, values };
      new family.Controller(this, { role, placement, defaultCertificate: certificate?.name, overrides });
    }
    family.addMonitors(this);
  }
}

/** The issuer also serves the user's own certificates, so it is made even if no controller asks it for one. */
function issuerOf(config: IngressConfig): AcmeIssuer | undefined {
  const issuer = config.certManager?.clusterIssuer;
  const gateways = gatewaysOf(config);
  const gateway = challengeGateway(gateways) ?? gateways[0];
  return issuer && { ...issuer, ingressClass: gateway?.externalClass };
}
