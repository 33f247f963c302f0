import { Construct } from 'constructs';
import { addSizing, allowTraffic, type Placement, Release, type ReleaseOverrides, Unit } from '../../addon';
import {
  EXTERNAL_SECRETS_CHART,
  EXTERNAL_SECRETS_FACTS,
  EXTERNAL_SECRETS_NAMESPACE,
  externalSecretsTraffic,
} from './chart';
import { addExternalSecretsMonitors } from './monitors';
import { EXTERNAL_SECRETS_SIZING } from './sizing';

export interface ExternalSecretsOptions {
  readonly placement: Placement;
  /** Whether its own pods can read a store. */
  readonly hasIdentity: boolean;
  readonly overrides?: ReleaseOverrides;
}

export class ExternalSecretsOperator extends Construct {
  constructor(scope: Construct, { placement, hasIdentity, overrides }: ExternalSecretsOptions) {
    super(scope, 'external-secrets');
    addSizing(this, EXTERNAL_SECRETS_SIZING);
    new Release(new Unit(this, 'external-secrets'), 'external-secrets', {
      ...EXTERNAL_SECRETS_FACTS,
      namespace: EXTERNAL_SECRETS_NAMESPACE,
      chart: EXTERNAL_SECRETS_CHART,
      values: {
        global: placement,
        leaderElect: true,
        // A SecretStore with no login acts as the operator, and by default each namespace's editors may create one.
        rbac: hasIdentity ? { aggregateToEdit: false, aggregateToAdmin: false } : undefined,
      },
      overrides,
    });
    allowTraffic(this, externalSecretsTraffic);
    addExternalSecretsMonitors(this);
  }
}
