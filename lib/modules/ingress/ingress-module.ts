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
  stringAt,
} from '../../addon';
import { CertManager } from '../../components/cert-manager/cert-manager';
import { CERT_MANAGER } from '../../components/cert-manager/chart';
import { Forecastle } from '../../components/forecastle/forecastle';
import { checkIngress } from './checks';
import { useDefaultCertificate } from './default-certificate';
import { ingressServiceOf } from './entrances';
import { checkExposure, exposureOf } from './exposure';
import { type InstalledFamily, installedFamilies } from './families';
import { addGateways } from './gateways';
import { issuerOf } from './issuer';
import type { IngressConfig, IngressModuleProps } from './props';

/** HAProxy, nginx or a Gateway, cert-manager with its issuer, and the directory of UIs. */
export class IngressModule extends Addon {
  static readonly rules: AddonRules<IngressConfig, 'ingress'> = {
    key: 'ingress',
    schema: 'IngressModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 20 },
    check: checkIngress,
    offers: (config) => ({
      ingress: ingressServiceOf(config),
      ...(isEnabled(config.certManager) && CERT_MANAGER.offer(true)),
    }),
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
        issuer: issuerOf(this, props, report),
      });
      for (const family of installedFamilies(props)) {
        this.addControllers(props, family, place(family.config), report.at(family.key));
      }
      addGateways(this, props, place(props.gateway), report.at('gateway'));
      if (!services.ingress || !isEnabled(forecastle)) return;
      new Forecastle(this, {
        placement: place(forecastle),
        overrides: forecastle,
        ingress: overrides?.ingresses?.forecastle,
      });
    });
  }

  private addControllers(props: IngressConfig, family: InstalledFamily, placement: Placement, report: Reporter): void {
    const { namespace, certificateName: name, config } = family;
    const defaultCertificate = useDefaultCertificate(this, props, { namespace, name, tls: config.tls, report });
    for (const role of family.roles) {
      const own = role === 'single' ? undefined : config[role];
      const values = deepMerge(config.values, own?.values);
      const exposure = exposureOf(this, role, config.service, own?.service);
      const needsAddress = (stringAt(values, 'controller', 'service', 'type') ?? exposure.type) === 'LoadBalancer';
      checkExposure(this, exposure, needsAddress, own?.service ? report.at(role, 'service') : report.at('service'));
      const overrides = { chart: config.chart, values };
      new family.Controller(this, { role, exposure, needsAddress, placement, defaultCertificate, overrides });
    }
    family.addMonitors(this);
  }
}
