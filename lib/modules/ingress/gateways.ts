import type { IngressClassSettings, IngressController, IngressService, StringMap } from '../../addon';
import { installedFamilies } from './families';
import type { IngressConfig, IngressTlsConfig } from './props';

/** An entry point of the cluster: the controllers of one type, or a controller that the user runs. */
export interface Gateway {
  readonly controller: IngressController;
  /** Absent for one that the user runs. */
  readonly namespace?: string;
  readonly internalClass: string;
  readonly externalClass: string;
  readonly tls: IngressTlsConfig['provider'];
  readonly annotations?: StringMap;
}

/** As in KFD, the nginx block also says how hosts get certificates on a controller that is not ours. */
export function fallbackTls({ nginx }: IngressConfig): Gateway['tls'] {
  return nginx?.tls?.provider ?? 'certManager';
}

/** Every gateway of a config. The first serves the UIs. */
export function gatewaysOf(config: IngressConfig): Gateway[] {
  const { byoic, infrastructureIngressController: chosen } = config;
  const gateways = installedFamilies(config).map(({ key, namespace, roles, classOf, config: { tls } }): Gateway => {
    const [external = 'single', internal = external] = roles;
    const classes = { internalClass: classOf(internal), externalClass: classOf(external) };
    return { controller: key, namespace, ...classes, tls: tls?.provider ?? 'certManager' };
  });
  const theirs = (name: string): Gateway => ({
    controller: 'other',
    internalClass: name,
    externalClass: name,
    tls: fallbackTls(config),
  });
  if (byoic?.enabled && byoic.ingressClass) {
    const { ingressClass, controller = 'other', commonAnnotations } = byoic;
    gateways.push({ ...theirs(ingressClass), controller, annotations: commonAnnotations });
  }
  if (!chosen) return gateways;
  const family = gateways.find(({ controller, namespace }) => namespace && controller === chosen);
  const owner = gateways.find((gateway) => classesOf(gateway).includes(chosen));
  const first = family ?? { ...(owner ?? theirs(chosen)), internalClass: chosen, externalClass: chosen };
  return [first, ...gateways];
}

function classesOf({ internalClass, externalClass }: Gateway): string[] {
  return [internalClass, externalClass];
}

/** The gateway on which the issuer answers HTTP challenges unless an Ingress names another. */
export function challengeGateway(gateways: readonly Gateway[]): Gateway | undefined {
  return gateways.find(({ tls }) => tls === 'certManager');
}

/** What the module offers the others; nothing when no controller serves the UIs. */
export function ingressServiceOf(config: IngressConfig): IngressService | undefined {
  const gateways = gatewaysOf(config);
  const [first] = gateways;
  if (!first) return undefined;
  const existing = config.certManager?.existingClusterIssuer;
  const issuer = existing ? undefined : config.certManager?.clusterIssuer;
  const challengeClass = challengeGateway(gateways)?.externalClass;
  const settingsOf = ({ tls, externalClass, annotations }: Gateway): IngressClassSettings => {
    // A challenge reaches the controller that its host points at, which need not be the issuer's.
    const elsewhere = tls === 'certManager' && issuer?.type === 'http01' && externalClass !== challengeClass;
    return {
      tls: tls !== 'none',
      clusterIssuer: tls === 'certManager' ? (existing ?? issuer?.name) : undefined,
      annotations: {
        ...(elsewhere && { 'acme.cert-manager.io/http01-ingress-ingressclassname': externalClass }),
        ...annotations,
      },
    };
  };
  const byClass = <T>(value: (gateway: Gateway) => T): Record<string, T> =>
    Object.fromEntries(gateways.toReversed().flatMap((one) => classesOf(one).map((name) => [name, value(one)])));
  return {
    ...settingsOf(first),
    baseDomain: config.baseDomain,
    directory: config.forecastle?.enabled,
    ingressClass: first.internalClass,
    externalClass: first.externalClass,
    controllers: byClass(({ controller }) => controller),
    classes: byClass(settingsOf),
    controllerNamespaces: Object.fromEntries(installedFamilies(config).map(({ key, namespace }) => [key, namespace])),
  };
}
