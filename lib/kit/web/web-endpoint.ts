import { Construct } from 'constructs';
import type { JsonObject } from '../../base/json';
import { ChartState } from '../../kernel/chart-state';
import { environmentOf, reporterFor } from '../../kernel/environment';
import type { EndpointRecord } from '../../kernel/inventory';
import type { StringMap } from '../../kernel/kubernetes';
import { ensureNamespace } from '../../kernel/namespaces';
import { type Placement, resolvePlacement } from '../../kernel/placement';
import { ENDPOINTS } from '../../kernel/records';
import { useSecret } from '../../kernel/secrets/secrets';
import { freeId, Unit } from '../../kernel/unit';
import { allowCall } from '../network/policies';
import {
  type AuthService,
  type GatewayParent,
  type IngressClassSettings,
  type IngressController,
  type IngressService,
  servicesOf,
} from '../services';
import { HASH_PER_USER_SECRET, HTPASSWD_SECRET, nginxAuthAnnotations, type UsersSecret } from './basic-auth';
import { checkFinalIngress, unpublished } from './final-ingress';
import { addLoginProxy, type Backend } from './login-proxy';
import { GATEWAY_HOSTS, httpRoutesOf, ingressOf, isDirectlyUnder } from './publication';
import { SSO_ROUTES } from './sso-routes';

/** A user's changes to one UI's Ingress. An empty string is the same as no value. */
export interface IngressOverride {
  /**
   * Serves the UI with no login in front of it.
   * @default false
   */
  readonly disableAuth?: boolean;
  /**
   * @default - the UI's name under the base domain
   * @pattern ^$|^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
   */
  readonly host?: string;
  /** @default - the cluster's class for UIs */
  readonly ingressClass?: string;
}

export interface WebEndpointProps {
  /** The namespace of the Service. */
  readonly namespace: string;
  readonly service: string;
  readonly port: number;
  /** @default - the endpoint's name */
  readonly ingressName?: string;
  /** @default - the endpoint's name under the base domain */
  readonly host?: string;
  /** @default - none */
  readonly override?: IngressOverride;
  /**
   * The UI asks for a login by itself, so nothing is put in front of it.
   * @default false
   */
  readonly ownLogin?: boolean;
  /**
   * It must be reachable from outside, as a login page must.
   * @default false
   */
  readonly external?: boolean;
  /**
   * Its name in the directory of UIs.
   * @default - it is not listed
   */
  readonly title?: string;
  /** @default - none */
  readonly icon?: string;
  /**
   * The key under which users give its route's policy to the SSO proxy.
   * @default - the proxy's default policy
   */
  readonly policyKey?: string;
  /**
   * More fields for its route in the SSO proxy, such as `allow_websockets`.
   * @default - none
   */
  readonly routeOptions?: JsonObject;
  /**
   * Where the proxy runs that asks for the password behind HAProxy or a Gateway.
   * @default - the cluster's placement
   */
  readonly placement?: Placement;
}

/** How a cluster with no auth service protects its UIs. */
const DEFAULT_AUTH: AuthService = { type: 'basicAuth' };

/** The way to one UI. */
interface Way {
  readonly host: string;
  readonly ingressClass: string;
  readonly controller: IngressController;
  readonly gateway?: GatewayParent;
  readonly tls: boolean;
  readonly clusterIssuer?: string;
  readonly annotations?: StringMap;
}

/** A class that the cluster does not list is an ingress controller's, even where a Gateway serves the other UIs. */
function settingsOf(ingress: IngressService, ingressClass: string): IngressClassSettings {
  const isGeneral = ingressClass === ingress.ingressClass || ingressClass === ingress.externalClass;
  return ingress.classes?.[ingressClass] ?? (isGeneral ? ingress : { ...ingress, gateway: undefined });
}

/** What asks for the login. */
interface Login {
  readonly proxy?: Backend;
  readonly annotations?: StringMap;
  /** The Secret with the users, as `namespace/name`. */
  readonly secret?: string;
}

/** A UI's way in: Ingress or HTTPRoute, TLS, login and directory entry. A UI whose login cannot be enforced is not published. */
export class WebEndpoint extends Construct {
  /** Absent where the UI is not published, as on a cluster with no ingress. */
  readonly host?: string;
  /** The host with its scheme; absent when the host is. */
  readonly url?: string;
  /** The namespace from which the UI's requests come: a proxy's or the controller's. Absent if unknown. */
  readonly callerNamespace?: string;

  constructor(
    scope: Construct,
    private readonly name: string,
    private readonly props: WebEndpointProps,
  ) {
    super(scope, freeId(scope, name));
    const { ingress, auth: clusterAuth } = servicesOf(this);
    if (!ingress) return;
    const wantsLogin = !props.ownLogin && !props.override?.disableAuth;
    const auth: AuthService = wantsLogin ? (clusterAuth ?? DEFAULT_AUTH) : { type: 'none' };
    const way = this.wayThrough(ingress);
    const { host, ingressClass, controller, gateway, clusterIssuer } = way;
    if (auth.type === 'basicAuth' && controller === 'other' && !gateway) {
      this.withhold(ingressClass, clusterAuth !== undefined);
      return;
    }
    this.host = host;
    // Single sign-on works over HTTPS alone, which without our TLS something in front has to end.
    this.url = `${way.tls || clusterAuth?.type === 'sso' ? 'https' : 'http'}://${host}`;

    // Flux applies before it prunes, and nginx refuses a host that it has. With the SSO Ingress in another unit, the
    // old unit is pruned whatever becomes of the new one, which then passes on its next try.
    const unit = new Unit(this, auth.type === 'sso' ? `${name}-sso-ingress` : `${name}-ingress`, {
      leaf: true,
      needs: clusterIssuer === undefined ? [] : ['cert-manager.io/Certificate'],
    });
    const { proxy, annotations, secret } = this.addLogin(unit, auth, way);
    const backend = proxy ?? props;
    const { namespace } = backend;
    this.callerNamespace =
      proxy?.namespace ?? (controller === 'other' ? undefined : ingress.controllerNamespaces?.[controller]);
    if (auth.type === 'sso') allowCall(this, { namespace }, props);
    else allowCall(this, { ingressClass }, backend);
    ensureNamespace(unit, namespace);
    this.publish(unit, auth.type === 'sso' ? name : (props.ingressName ?? name), way, backend, annotations);

    const access = props.ownLogin ? 'own-login' : auth.type === 'none' ? 'open' : auth.type;
    const record: EndpointRecord = { name, url: this.url, access, secret };
    ENDPOINTS.add(this, record);
    checkFinalIngress(this, { record, unit: unit.unitName, ui: props, proxy });
  }

  private wayThrough(ingress: IngressService): Way {
    const { override = {}, external } = this.props;
    const host = override.host || this.props.host || `${this.name}.${ingress.baseDomain}`;
    const ingressClass = override.ingressClass || (external && ingress.externalClass) || ingress.ingressClass;
    const {
      gateway,
      clusterIssuer,
      wildcardDomain,
      tls = (clusterIssuer ?? wildcardDomain) !== undefined,
      annotations,
    } = settingsOf(ingress, ingressClass);
    return {
      host,
      ingressClass,
      controller: (!gateway && ingress.controllers?.[ingressClass]) || 'other',
      gateway,
      tls,
      clusterIssuer: gateway || isDirectlyUnder(host, wildcardDomain) ? undefined : clusterIssuer,
      annotations,
    };
  }

  /** It is an error where the user asked for basic auth, and a warning where that is only the default. */
  private withhold(ingressClass: string, asked: boolean): void {
    const { report } = environmentOf(this);
    const reason = `basic auth cannot be enforced for ${this.name} on ingress class "${ingressClass}", whose controller we do not know`;
    const fix =
      'use one of our classes or SSO, name the controller (ingress.byoic.controller or services.ingress.controllers), or set disableAuth';
    if (asked) report.error(reason, fix);
    else report.warn(`${reason}, so the UI is not published`, `${fix} or the auth type none`);
    ENDPOINTS.add(this, { ...unpublished(this.name, this.props), cause: reason });
  }

  private addLogin(unit: Unit, auth: AuthService, { host, controller, tls }: Way): Login {
    const { name: endpoint, props } = this;
    const { namespace, service, port, policyKey, routeOptions } = props;
    if (auth.type === 'none') return {};
    if (auth.type === 'sso') {
      const to = `http://${service}.${namespace}.svc.cluster.local:${port}`;
      SSO_ROUTES.add(this, { endpoint, from: `https://${host}`, to, policyKey, routeOptions });
      return { proxy: auth };
    }
    const secretName = this.useUsers(controller === 'nginx' ? HTPASSWD_SECRET : HASH_PER_USER_SECRET, auth);
    const secret = `${namespace}/${secretName}`;
    if (controller === 'nginx') return { annotations: nginxAuthAnnotations(secretName), secret };
    const placement = props.placement ?? resolvePlacement(environmentOf(this).common);
    return { proxy: addLoginProxy(unit, { endpoint, ui: props, secretName, tls, placement }), secret };
  }

  private useUsers({ name, format }: UsersSecret, { credentials }: AuthService & { type: 'basicAuth' }): string {
    // The credential is the auth module's, not that of the module whose UI this is.
    const report = reporterFor(ChartState.of(this).chart).at('modules', 'auth', 'provider', 'basicAuth');
    return useSecret(this, { namespace: this.props.namespace, name, format, source: credentials, report }).name;
  }

  private publish(unit: Unit, name: string, way: Way, backend: Backend, login?: StringMap): void {
    const { host, tls, gateway, clusterIssuer } = way;
    const { namespace } = backend;
    const annotations = {
      ...way.annotations,
      ...(clusterIssuer && { 'cert-manager.io/cluster-issuer': clusterIssuer }),
      ...this.directoryAnnotations(way),
      ...login,
    };
    const publication = { name, host, backend, tls, annotations };
    if (gateway) {
      unit.add(...httpRoutesOf(publication, gateway));
      GATEWAY_HOSTS.add(this, { gateway, host });
      return;
    }
    const secretName = clusterIssuer && `${this.name}-tls`;
    unit.add(ingressOf(publication, way.ingressClass, secretName));
    if (secretName) unit.makesAtRunTime({ kind: 'Secret', namespace, name: secretName });
  }

  private directoryAnnotations({ gateway }: Way): StringMap {
    const { title, icon, namespace } = this.props;
    if (title === undefined || servicesOf(this).ingress?.directory === false) return {};
    return {
      'forecastle.stakater.com/expose': 'true',
      'forecastle.stakater.com/appName': title,
      'forecastle.stakater.com/group': namespace,
      // A route does not say whether its listener has TLS.
      ...(gateway && { 'forecastle.stakater.com/url': this.url }),
      ...(icon && { 'forecastle.stakater.com/icon': icon }),
    };
  }
}
