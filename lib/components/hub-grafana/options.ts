import {
  type JsonObject,
  type JsonValue,
  type ReleaseOverrides,
  type SecretFormat,
  type SecretHandle,
  stringAt,
  type UnitProps,
  valueAt,
} from '../../addon';

export const GRAFANA_UNIT: UnitProps = { claimsStorage: true, holdsData: "Grafana's dashboards and users" };

export const GRAFANA_PORT = 3000;

export const ADMIN_PASSWORD: SecretFormat<'password'> = {
  description: "The password of the hub's Grafana administrator",
  parts: { password: { generate: 'alphanumeric' } },
  keys: { password: 'password' },
  renamable: true,
};

export interface HubGrafanaOptions {
  readonly namespace: string;
  readonly releaseName?: string;
  readonly password: SecretHandle;
  readonly thanosUrl?: string;
  readonly overrides: ReleaseOverrides;
}

export function grafanaService({ values }: ReleaseOverrides): string {
  return stringAt(values, 'fullnameOverride') || 'grafana';
}

/** The data source to add to the user's own, if any. Grafana refuses two of one name, and two defaults. */
export function thanosSource(own: readonly JsonValue[], url: string | undefined): JsonObject | undefined {
  if (url === undefined || own.some((source) => stringAt(source, 'name') === 'Thanos')) return undefined;
  const isDefault = !own.some((source) => valueAt(source, 'isDefault') === true);
  return { name: 'Thanos', type: 'prometheus', url, access: 'proxy', isDefault };
}
