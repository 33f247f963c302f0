import { Construct } from 'constructs';
import {
  addSizing,
  addTrustedCa,
  declareOwnLogin,
  type Placement,
  Release,
  type Reporter,
  Unit,
  WebEndpoint,
} from '../../addon';
import { isPinned } from '../kurator/fleet-part';
import { DEX_CHART, DEX_FACTS, DEX_NAMESPACE, DEX_PORT, DEX_TAG } from './chart';
import { DexCredentials } from './credentials';
import { addDexMonitors } from './monitors';
import type { DexConfig } from './props';
import { DEX_SIZING } from './sizing';
import { dexValues } from './values';

/** Where KFD mounts it, so that a connector's `rootCA` still finds `ca.crt`. */
const CA_FOLDER = '/etc/dex/tls';

/** A program of ours that signs users in through Dex. */
export interface OwnClient {
  readonly id: string;
  readonly redirectUri: string;
  /** A key of a Secret in Dex's namespace, and the variable through which Dex gets it. */
  readonly secret: { readonly name: string; readonly key: string };
  readonly variable: string;
}

export interface DexOptions {
  readonly config: DexConfig;
  /** At `config`. */
  readonly report: Reporter;
  readonly host: string;
  readonly ingressClass?: string;
  readonly placement: Placement;
  readonly ownClients: readonly OwnClient[];
  readonly trustedCa?: string;
}

/** Dex, the identity provider. */
export class Dex extends Construct {
  constructor(scope: Construct, { config, report, host, ingressClass, placement, ownClients, trustedCa }: DexOptions) {
    super(scope, 'dex');
    addSizing(this, DEX_SIZING);
    const namespace = DEX_NAMESPACE;
    const credentials = new DexCredentials(this);
    const own = ownClients.map(({ id, redirectUri, secret, variable }) => ({
      id,
      name: id,
      redirectURIs: [redirectUri],
      secretEnv: credentials.expose(variable, secret),
    }));
    const connectors = config.connectors.map((one, index) =>
      credentials.connector(one, report.at('connectors', index)),
    );
    const clients = (config.additionalStaticClients ?? []).map((one, index) =>
      credentials.client(one, report.at('additionalStaticClients', index)),
    );

    const unit = new Unit(this, 'dex');
    const values = dexValues({
      host,
      placement,
      expiry: config.expiry,
      connectors,
      staticClients: [...own, ...clients],
      variables: credentials.variables,
      trustedCa: trustedCa ? addTrustedCa(unit, namespace, trustedCa, CA_FOLDER) : undefined,
    });
    const image = isPinned(this, DEX_CHART, config) ? { tag: DEX_TAG } : undefined;
    new Release(unit, 'dex', {
      ...DEX_FACTS,
      namespace,
      chart: DEX_CHART,
      values: { ...values, image },
      overrides: config,
    });

    declareOwnLogin(this, { release: 'dex', under: '' });
    new WebEndpoint(this, 'dex', {
      namespace,
      service: 'dex',
      port: DEX_PORT,
      host,
      override: { ingressClass },
      ownLogin: true,
      external: true,
    });
    addDexMonitors(this);
  }
}
