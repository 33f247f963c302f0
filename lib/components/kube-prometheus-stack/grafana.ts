import {
  FOLDER_ANNOTATION,
  type JsonObject,
  type JsonValue,
  type Placement,
  type SecretFormat,
  type SecretHandle,
  type StringMap,
  shieldFromTpl,
  type TrustedCa,
  valueAt,
} from '../../addon';
import { GRAFANA_PORT } from './chart';

const DASHBOARD_LABEL = 'grafana-sighup-dashboard';
const DATASOURCE_LABEL = 'grafana-sighup-datasource';

/** What makes Grafana load a ConfigMap as a dashboard. */
export const DASHBOARD_LABELS: StringMap = { [DASHBOARD_LABEL]: 'default' };

export const GRAFANA_ADMIN: SecretFormat<'username' | 'password'> = {
  description: "Grafana's administrator",
  parts: { username: { generate: 'alphanumeric' }, password: { generate: 'alphanumeric' } },
  keys: { 'admin-user': 'username', 'admin-password': 'password' },
  renamable: true,
};

export interface GrafanaSso {
  readonly proxyHost: string;
  readonly host: string;
  readonly roleExpression?: string;
  readonly trustedCa?: TrustedCa;
}

export interface GrafanaOptions {
  readonly placement: Placement;
  readonly admin: SecretHandle;
  readonly url?: string;
  readonly sso?: GrafanaSso;
  readonly dataSources: readonly JsonObject[];
}

export function grafanaValues({ placement, admin, url, sso, dataSources }: GrafanaOptions): JsonObject {
  // An empty value lets the sidecars take the label with any value.
  const everywhere = { labelValue: '', searchNamespace: 'ALL' };
  return {
    grafana: {
      fullnameOverride: 'grafana',
      ...placement,
      admin: { existingSecret: admin.name, userKey: admin.key('admin-user'), passwordKey: admin.key('admin-password') },
      service: { port: GRAFANA_PORT },
      testFramework: { enabled: false },
      sidecar: {
        dashboards: {
          label: DASHBOARD_LABEL,
          ...everywhere,
          folderAnnotation: FOLDER_ANNOTATION,
          provider: { foldersFromFilesStructure: true },
        },
        datasources: { label: DATASOURCE_LABEL, ...everywhere },
      },
      ...(sso?.trustedCa && trusting(sso.trustedCa)),
      additionalDataSources: dataSources.length > 0 ? shieldFromTpl(dataSources) : undefined,
      'grafana.ini': {
        server: url === undefined ? undefined : { root_url: url },
        ...(sso && ssoSettings(sso)),
      },
    },
  };
}

/** Says so if the values of Grafana's chart let visitors in with no login. */
export function anonymousAccess(values: JsonValue | undefined): string | undefined {
  const switches = [
    valueAt(values, 'grafana.ini', 'auth.anonymous', 'enabled'),
    valueAt(values, 'env', 'GF_AUTH_ANONYMOUS_ENABLED'),
  ];
  return switches.some((one) => /^(true|t|1|yes|y|on)$/i.test(String(one)))
    ? 'Grafana has anonymous access'
    : undefined;
}

function trusting({ configMap, mountPath, env, podAnnotations }: TrustedCa): JsonObject {
  return { env, podAnnotations, extraConfigmapMounts: [{ name: configMap, configMap, mountPath, readOnly: true }] };
}

function ssoSettings({ proxyHost, host, roleExpression }: GrafanaSso): JsonObject {
  return {
    auth: { signout_redirect_url: `https://${host}/.pomerium/sign_out` },
    'auth.jwt': {
      enabled: true,
      header_name: 'X-Pomerium-Jwt-Assertion',
      email_claim: 'email',
      username_claim: 'sub',
      jwk_set_url: `https://${proxyHost}/.well-known/pomerium/jwks.json`,
      // Otherwise the token that any other application behind the proxy receives would open Grafana.
      expect_claims: JSON.stringify({ aud: host }),
      cache_ttl: '60m',
      auto_sign_up: true,
      role_attribute_path: roleExpression ? shieldFromTpl(iniValue(roleExpression)) : undefined,
    },
    users: { auto_assign_org: true, auto_assign_org_role: 'Viewer', viewers_can_edit: true },
  };
}

/** An INI value is one line, ends at `#` or `;`, and loses the quotes that it starts with. */
function iniValue(text: string): string {
  const line = text.trim().replace(/\s*\n\s*/g, ' ');
  return /[#;]|^["'`]/.test(line) ? `"""${line}"""` : line;
}
