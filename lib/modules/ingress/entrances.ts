import type {
  ControllerRole,
  GatewayParent,
  IngressClassSettings,
  IngressController,
  IngressService,
  StringMap,
} from '../../addon';
import { envoyParent, gatewayName } from '../../components/envoy-gateway/chart';
import { installedFamilies, rolesOf } from './families';
import type { IngressConfig, IngressTlsConfig } from './props';

/** A way into the cluster: the controllers of one type, the Gateways, or a controller that the user runs. */
export interface Entrance {
  /** The block of the props by which it can be chosen. Absent for a controller that the user runs. */
  readonly key?: 'nginx' | 'haproxy' | 'gateway';
  readonly controller: IngressController;
  readonly internalClass: string;
  readonly externalClass: string;
  readonly tls: IngressTlsConfig['provider'];
  readonly annotations?: StringMap;
  /** For Gateways: the one that a class stands for. */
  readonly parentOf?: (ingressClass: string) => GatewayParent;
}

/** As in KFD, the nginx block also says how hosts get certificates on a controller that is not ours. */
function fallbackTls({ nginx }: IngressConfig): Entrance['tls'] {
  return nginx?.tls?.provider ?? 'certManager';
}

/** Every entrance of a config. The first serves the UIs. */
export function entrancesOf(config: IngressConfig): Entrance[] {
  const { byoic, infrastructureIngressController: chosen } = config;
  const entrances = installedFamilies(config).map(
    ({ key, roles, classOf, config: { tls } }): Entrance => ({
      key,
      controller: key,
      ...classesFor(roles, classOf),
      tls: tls?.provider ?? 'certManager',
    }),
  );
  const theirs = (name: string): Entrance => ({
    controller: 'other',
    internalClass: name,
    externalClass: name,
    tls: fallbackTls(config),
  });
  if (byoic?.enabled && byoic.ingressClass) {
    const { ingressClass, controller = 'other', commonAnnotations } = byoic;
    entrances.push({ ...theirs(ingressClass), controller, annotations: commonAnnotations });
  }
  entrances.push(...gatewayEntrance(config));
  if (!chosen) return entrances;
  const family = entrances.find(({ key }) => key === chosen);
  const owner = entrances.find((entrance) => classesOf(entrance).includes(chosen));
  const first = family ?? { ...(owner ?? theirs(chosen)), internalClass: chosen, externalClass: chosen };
  return [first, ...entrances];
}

function gatewayEntrance({ gateway }: IngressConfig): Entrance[] {
  if (!gateway || gateway.type === 'none') return [];
  const { type, existing, tls: { provider = 'certManager' } = {} } = gateway;
  const shared = { key: 'gateway', controller: 'other' } as const;
  if (type !== 'existing') {
    const classes = classesFor(rolesOf(type), gatewayName);
    return [{ ...shared, ...classes, tls: provider, parentOf: envoyParent }];
  }
  const tls = provider === 'none' ? 'none' : 'secret';
  return existing ? [{ ...shared, ...classesFor(['single'], gatewayName), tls, parentOf: () => existing }] : [];
}

function classesFor(
  [external = 'single', internal = external]: readonly ControllerRole[],
  classOf: (role: ControllerRole) => string,
): Pick<Entrance, 'internalClass' | 'externalClass'> {
  return { internalClass: classOf(internal), externalClass: classOf(external) };
}

export function classesOf({ internalClass, externalClass }: Entrance): string[] {
  return [internalClass, externalClass];
}

export function usesIssuer({ tls }: Pick<Entrance, 'tls'>): boolean {
  return tls === 'certManager' || tls === 'wildcard';
}

/** The ClusterIssuer that signs the certificates which we ask for. */
export function issuerNameOf({ certManager }: IngressConfig): string | undefined {
  return certManager?.existingClusterIssuer ?? certManager?.clusterIssuer?.name;
}

/** The controller on which the issuer answers HTTP challenges unless an Ingress names another. */
export function challengeEntrance(entrances: readonly Entrance[]): Entrance | undefined {
  return entrances.find((entrance) => usesIssuer(entrance) && !entrance.parentOf);
}

/** What the module offers the others; nothing when no controller serves the UIs. */
export function ingressServiceOf(config: IngressConfig): IngressService | undefined {
  const entrances = entrancesOf(config);
  const [first] = entrances;
  if (!first) return undefined;
  const existing = config.certManager?.existingClusterIssuer;
  const issuer = existing ? undefined : config.certManager?.clusterIssuer;
  const challengeClass = challengeEntrance(entrances)?.externalClass;
  const settingsOf = (entrance: Entrance, ingressClass: string): IngressClassSettings => {
    const { tls, externalClass, annotations, parentOf } = entrance;
    if (parentOf) return { tls: tls !== 'none', gateway: parentOf(ingressClass) };
    // A challenge reaches the controller that its host points at, which need not be the issuer's.
    const elsewhere = usesIssuer(entrance) && issuer?.type === 'http01' && externalClass !== challengeClass;
    return {
      tls: tls !== 'none',
      clusterIssuer: usesIssuer(entrance) ? issuerNameOf(config) : undefined,
      wildcardDomain: tls === 'wildcard' ? config.baseDomain : undefined,
      annotations: {
        ...(elsewhere && { 'acme.cert-manager.io/http01-ingress-ingressclassname': externalClass }),
        ...annotations,
      },
    };
  };
  const byClass = <T>(value: (entrance: Entrance, ingressClass: string) => T): Record<string, T> =>
    Object.fromEntries(entrances.toReversed().flatMap((one) => classesOf(one).map((name) => [name, value(one, name)])));
  return {
    ...settingsOf(first, first.internalClass),
    baseDomain: config.baseDomain,
    directory: config.forecastle?.enabled,
    ingressClass: first.internalClass,
    externalClass: first.externalClass,
    controllers: byClass(({ controller }) => controller),
    classes: byClass(settingsOf),
    controllerNamespaces: Object.fromEntries(installedFamilies(config).map(({ key, namespace }) => [key, namespace])),
  };
}
