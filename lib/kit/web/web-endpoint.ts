import type { k8s } from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import type { JsonObject } from '../../base/json';
import { compare } from '../../base/sorting';
import { ChartState } from '../../kernel/chart-state';
import { environmentOf, reporterFor } from '../../kernel/environment';
import type { EndpointRecord } from '../../kernel/inventory';
import { objectOf, type StringMap } from '../../kernel/kubernetes';
import { ensureNamespace } from '../../kernel/namespaces';
import { ENDPOINTS } from '../../kernel/records';
import { type BuiltCluster, defineRegistry } from '../../kernel/registry';
import { useSecret } from '../../kernel/secrets/secrets';
import { freeId, Unit } from '../../kernel/unit';
import { allowCall } from '../network/policies';
import type { AuthService, IngressController } from '../services';
import { servicesOf } from '../services';
import { BASIC_AUTH_SCHEMES } from './basic-auth';

/** Nearly every cluster has an Ingress, and cdk8s-plus is slow to load, so only its types are used. */
const INGRESS = { GVK: { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress' } };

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
   * @default - any signed-in user may pass
   */
  readonly policyKey?: string;
  /**
   * More fields for its route in the SSO proxy, such as `allow_websockets`.
   * @default - none
   */
  readonly routeOptions?: JsonObject;
}

/** A protected host that the SSO proxy is to serve. */
export interface SsoRoute extends Pick<WebEndpointProps, 'policyKey' | 'routeOptions'> {
  readonly from: string;
  readonly to: string;
}

const SSO_ROUTES = defineRegistry<SsoRoute>('flotilla/sso-routes');

/** The routes of a cluster's endpoints. */
export function ssoRoutes(cluster: BuiltCluster): SsoRoute[] {
  return cluster.all(SSO_ROUTES).sort((a, b) => compare(a.from, b.from));
}

/** A UI's way in: Ingress, TLS, login and directory entry. Where the login cannot be enforced, that is an error. */
export class WebEndpoint extends Construct {
  /** Absent on a cluster with no ingress, where the endpoint makes nothing. */
  readonly host?: string;
  /** The host with its scheme; absent when the host is. */
  readonly url?: string;
  /** The namespace from which the UI's requests come: the SSO proxy's or the controller's. Absent if unknown. */
  readonly callerNamespace?: string;

  constructor(
    scope: Construct,
    name: string,
    private readonly props: WebEndpointProps,
  ) {
    super(scope, freeId(scope, name));
    const { ingress, auth: clusterAuth } = servicesOf(this);
    if (!ingress) return;
    const { override = {}, ownLogin } = props;
    const host = override.host || props.host || `${name}.${ingress.baseDomain}`;
    this.host = host;
    const wantsLogin = !ownLogin && !override.disableAuth;
    const auth: AuthService = (wantsLogin && clusterAuth) || { type: 'none' };
    const ingressClass = override.ingressClass || (props.external && ingress.externalClass) || ingress.ingressClass;
    const controller = ingress.controllers?.[ingressClass] ?? 'other';
    const settings = ingress.classes?.[ingressClass] ?? ingress;
    const { clusterIssuer, tls = clusterIssuer !== undefined } = settings;
    // Single sign-on works over HTTPS alone, which without our TLS something in front has to end.
    const url = `${tls || clusterAuth?.type === 'sso' ? 'https' : 'http'}://${host}`;
    this.url = url;
    if (auth.type === 'sso') this.callerNamespace = auth.namespace;
    else if (controller !== 'other') this.callerNamespace = ingress.controllerNamespaces?.[controller];
    const backend = auth.type === 'sso' ? auth : props;
    const access: EndpointRecord['access'] = ownLogin ? 'own-login' : auth.type === 'none' ? 'open' : auth.type;
    ENDPOINTS.add(this, { name, url, access });
    allowCall(this, auth.type === 'sso' ? { namespace: auth.namespace } : { ingressClass }, props);
    if (auth.type === 'sso') {
      const to = `http://${props.service}.${props.namespace}.svc.cluster.local:${props.port}`;
      SSO_ROUTES.add(this, {
        from: `https://${host}`,
        to,
        policyKey: props.policyKey,
        routeOptions: props.routeOptions,
      });
    }

    // Flux applies before it prunes, and nginx refuses a host that it has. With the SSO Ingress in another unit, the
    // old unit is pruned whatever becomes of the new one, which then passes on its next try.
    const unit = new Unit(this, auth.type === 'sso' ? `${name}-sso-ingress` : `${name}-ingress`, {
      leaf: true,
      needs: clusterIssuer === undefined ? [] : ['cert-manager.io/Certificate'],
    });
    ensureNamespace(unit, backend.namespace);
    unit.add(
      objectOf<k8s.KubeIngressProps>(INGRESS, {
        metadata: {
          name: auth.type === 'sso' ? name : (props.ingressName ?? name),
          namespace: backend.namespace,
          annotations: {
            ...settings.annotations,
            ...(clusterIssuer && { 'cert-manager.io/cluster-issuer': clusterIssuer }),
            ...this.directoryAnnotations(),
            ...(auth.type === 'basicAuth' && this.basicAuthAnnotations(name, auth, controller, ingressClass)),
          },
        },
        spec: {
          ingressClassName: ingressClass,
          tls: tls ? [{ hosts: [host], secretName: clusterIssuer && `${name}-tls` }] : undefined,
          rules: [
            {
              host,
              http: {
                paths: [
                  {
                    path: '/',
                    pathType: 'Prefix',
                    backend: { service: { name: backend.service, port: { number: backend.port } } },
                  },
                ],
              },
            },
          ],
        },
      }),
    );
    if (clusterIssuer) unit.makesAtRunTime({ kind: 'Secret', namespace: backend.namespace, name: `${name}-tls` });
  }

  private directoryAnnotations(): StringMap {
    const { title, icon, namespace } = this.props;
    if (title === undefined) return {};
    return {
      'forecastle.stakater.com/expose': 'true',
      'forecastle.stakater.com/appName': title,
      'forecastle.stakater.com/group': namespace,
      ...(icon && { 'forecastle.stakater.com/icon': icon }),
    };
  }

  private basicAuthAnnotations(
    name: string,
    { credentials }: AuthService & { type: 'basicAuth' },
    controller: IngressController,
    ingressClass: string,
  ): StringMap {
    const { report } = environmentOf(this);
    const scheme = BASIC_AUTH_SCHEMES[controller];
    if (!scheme) {
      report.error(
        `basic auth cannot be enforced for ${name} on ingress class "${ingressClass}", whose controller we do not know`,
        'use one of our classes or SSO, name the controller (ingress.byoic.controller or services.ingress.controllers), or set disableAuth',
      );
      return {};
    }
    // The credential is the auth module's, not that of the module whose UI this is.
    const field = reporterFor(ChartState.of(this).chart).at('modules', 'auth', 'provider', 'basicAuth');
    const { secretName, format } = scheme;
    const { namespace } = this.props;
    const secret = useSecret(this, { namespace, name: secretName, format, source: credentials, report: field });
    return scheme.annotations(secret.name);
  }
}
