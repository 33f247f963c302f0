import { didYouMean, FORMATS, isDnsSubdomain, type Reporter } from '../../addon';
import { classesOf, entrancesOf, usesIssuer } from './entrances';
import { FAMILIES } from './families';
import type { ClusterIssuerConfig, GatewayConfig, IngressConfig } from './props';

export function checkIngress(config: IngressConfig, report: Reporter): void {
  const entrances = entrancesOf(config);
  const issuer = config.certManager?.clusterIssuer;
  const issuerField = report.at('certManager', 'clusterIssuer');
  if (issuer) {
    checkIssuer(issuer, issuerField);
  } else if (entrances.some(usesIssuer) && !config.certManager?.existingClusterIssuer) {
    issuerField.error(
      'is required when a controller has the TLS provider certManager, which is the default, or wildcard',
      'add it, with name, email and type: http01, or choose another tls.provider',
    );
  }
  if (issuer?.credentials && config.certManager?.enabled === false) {
    issuerField
      .at('credentials')
      .warn('has no effect on a cert-manager that you run', 'remove it, and annotate its service account');
  }
  checkClasses(config, report);
  if (config.gateway) checkGateway(config.gateway, issuer, report.at('gateway'));
  const { nginx } = config;
  if (entrances.some(({ key, tls }) => !key && tls === 'wildcard')) {
    report
      .at('nginx', 'tls', 'provider')
      .error(
        'is wildcard, but we cannot give a default certificate to a controller that you run',
        'choose certManager, or secret if it has one',
      );
  }
  if (nginx?.type === 'none' && nginx.tls?.secret && entrances.some(({ key, tls }) => !key && tls === 'secret')) {
    report
      .at('nginx', 'tls', 'secret')
      .warn(
        'has no effect on a controller that you run',
        "remove it, and make it that controller's default certificate",
      );
  }
}

function checkIssuer({ type, solvers }: ClusterIssuerConfig, report: Reporter): void {
  if ((type === undefined) === (solvers === undefined)) {
    report.error('must have exactly one of type and solvers', 'write type: http01, or list solvers');
  } else if (solvers?.length === 0) {
    report.at('solvers').error('is empty, so no certificate could be issued', 'list a solver, or write type: http01');
  }
}

function checkGateway(gateway: GatewayConfig, issuer: ClusterIssuerConfig | undefined, report: Reporter): void {
  const { type, existing, tls, external, internal } = gateway;
  if (type === 'existing') {
    if (!existing) report.at('existing').error('is required for the type existing', 'add it, with name and namespace');
    const ignored = (['service', 'hosts', 'chart', 'values'] as const).filter((field) => gateway[field]);
    for (const field of [...ignored, ...(tls && tls.provider !== 'none' ? ['tls'] : [])]) {
      report.at(field).warn('has no effect on a Gateway that you run', 'remove it');
    }
    return;
  }
  const wildcard = [gateway, external, internal].flatMap((one) => one?.hosts ?? []).find((host) => host[0] === '*');
  if (type !== 'none' && wildcard && issuer?.type === 'http01' && usesIssuer({ tls: tls?.provider ?? 'certManager' })) {
    report
      .at('hosts')
      .error(`has ${wildcard}, which no HTTP-01 challenge can validate`, 'give the issuer the type dns01');
  }
}

function checkClasses(config: IngressConfig, report: Reporter): void {
  const { byoic, infrastructureIngressController: chosen } = config;
  const installed = entrancesOf({ ...config, infrastructureIngressController: undefined }).filter(({ key }) => key);
  const ours = installed.flatMap(classesOf);
  const own = byoic?.enabled ? byoic.ingressClass : undefined;
  const ownField = report.at('byoic', 'ingressClass');
  const className = `must be ${FORMATS['dns-subdomain'].expected}`;
  if (own && !isDnsSubdomain(own)) ownField.error(`${className}, not "${own}"`);
  else if (own && ours.includes(own)) ownField.error(`"${own}" is the class of a controller that this module installs`);
  else if (byoic?.enabled && !own && installed.length === 0)
    ownField.error('is required when yours is the only controller');
  else if (byoic?.enabled && !own) ownField.warn('is not set, so no Ingress can use your controller', 'name its class');

  const known = [...installed.flatMap(({ key }) => key ?? []), ...ours, ...(own ? [own] : [])];
  if (!chosen || known.includes(chosen)) return;
  const chosenField = report.at('infrastructureIngressController');
  if (FAMILIES.some(({ key }) => key === chosen) || (chosen === 'gateway' && config.gateway)) {
    chosenField.error(
      `is ${chosen}, whose type is none`,
      `set ${chosen}.type, or describe your own controller in byoic`,
    );
  } else if (!isDnsSubdomain(chosen)) {
    chosenField.error(`${className}, not "${chosen}"`, didYouMean(chosen, known));
  } else {
    chosenField.warn(
      `"${chosen}" is the class of no controller that this module knows of`,
      didYouMean(chosen, known) ?? 'describe your controller in byoic',
    );
  }
}
