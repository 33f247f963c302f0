import { isJsonObject, type JsonValue, stringAt, valueAt } from '../../addon';

/** A setting by its name in lower case: Dex reads them without regard to case. */
type Settings = (name: string) => JsonValue | undefined;

interface PublicProvider {
  /** The setting that narrows it. */
  readonly narrowedBy?: string;
  isOpen(setting: Settings): boolean;
}

/** With the id of the tenant that every personal account belongs to. */
const SHARED_TENANTS = ['', 'common', 'organizations', 'consumers', '9188040d-6c67-4c5b-b112-36a304b66dad'];
const PUBLIC_ISSUER = new RegExp(
  `^https://(accounts\\.google\\.com|gitlab\\.com|www\\.linkedin\\.com|login\\.microsoftonline\\.com/(${SHARED_TENANTS.slice(1).join('|')}))(/|$)`,
  'i',
);

function isEmpty(value: JsonValue | undefined): boolean {
  return !value || (Array.isArray(value) && value.length === 0);
}

/** Whether an address is the public service's, as it is when left out. */
function isHostedAt(address: JsonValue | undefined, host: string): boolean {
  return (
    !address ||
    String(address)
      .toLowerCase()
      .replace(/^https?:\/\/|\/+$/g, '')
      .replace(/^www\./, '') === host
  );
}

/** By connector type. Only what Dex 2.44 enforces on every login counts. */
const PROVIDERS: Readonly<Record<string, PublicProvider>> = {
  'bitbucket-cloud': { narrowedBy: 'teams', isOpen: (get) => isEmpty(get('teams')) },
  gitea: { narrowedBy: 'orgs', isOpen: (get) => isHostedAt(get('baseurl'), 'gitea.com') && isEmpty(get('orgs')) },
  github: {
    narrowedBy: 'orgs',
    isOpen: (get) => isHostedAt(get('hostname'), 'github.com') && isEmpty(get('orgs')) && isEmpty(get('org')),
  },
  gitlab: { narrowedBy: 'groups', isOpen: (get) => isHostedAt(get('baseurl'), 'gitlab.com') && isEmpty(get('groups')) },
  // `groups` is checked only when the login's URL asks for that scope, and the browser can change the URL.
  google: { narrowedBy: 'hostedDomains', isOpen: (get) => isEmpty(get('hosteddomains')) },
  linkedin: { isOpen: () => true },
  // `groups` is checked only within one organization's tenant.
  microsoft: {
    narrowedBy: 'tenant',
    isOpen: (get) => SHARED_TENANTS.includes(String(get('tenant') ?? '').toLowerCase()),
  },
  oidc: {
    narrowedBy: 'allowedGroups with insecureEnableGroups',
    isOpen: (get) =>
      PUBLIC_ISSUER.test(String(get('issuer'))) && (!get('insecureenablegroups') || isEmpty(get('allowedgroups'))),
  },
};

export interface PublicConnector {
  readonly id: string;
  readonly narrowedBy?: string;
}

/** The connectors that sign in every account of a provider at which anyone can have one. */
export function publicConnectors(connectors: JsonValue | undefined): PublicConnector[] {
  return (Array.isArray(connectors) ? connectors : []).flatMap((connector: JsonValue) => {
    const type = stringAt(connector, 'type') ?? '';
    const provider = Object.hasOwn(PROVIDERS, type) ? PROVIDERS[type] : undefined;
    const config = valueAt(connector, 'config');
    const settings = Object.entries(isJsonObject(config) ? config : {});
    const isOpen = provider?.isOpen((name) => settings.find(([key]) => key.toLowerCase() === name)?.[1]);
    return isOpen ? [{ id: stringAt(connector, 'id') ?? type, narrowedBy: provider?.narrowedBy }] : [];
  });
}
