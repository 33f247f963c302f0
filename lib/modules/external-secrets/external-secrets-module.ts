import type { Construct } from 'constructs';
import { Addon, type AddonRules, checkNotServed, isEnabled, resolvePlacement } from '../../addon';
import { ExternalSecretsOperator } from '../../components/external-secrets/operator';
import { usesOperatorIdentity } from '../../components/external-secrets/providers';
import { addStore } from '../../components/external-secrets/stores';
import { checkStoreNames, checkStores } from './checks';
import type { ExternalSecretsConfig, ExternalSecretsModuleProps } from './props';

/** The External Secrets operator and its stores. */
export class ExternalSecretsModule extends Addon {
  static readonly rules: AddonRules<ExternalSecretsConfig, 'externalSecrets'> = {
    key: 'externalSecrets',
    schema: 'ExternalSecretsModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 12 },
    check: checkStores,
  };

  constructor(scope: Construct, id: string, props: ExternalSecretsModuleProps) {
    super(scope, id);
    this.assemble(ExternalSecretsModule.rules, props, ({ common, report }) => {
      const { stores = {}, operator, overrides } = props;
      checkNotServed(this, 'external-secrets.io', operator, report.at('operator'));
      if (isEnabled(operator)) {
        new ExternalSecretsOperator(this, {
          placement: resolvePlacement(overrides, common),
          hasIdentity: Object.values(stores).some(usesOperatorIdentity),
          overrides: operator,
        });
      }
      for (const [name, store] of Object.entries(stores)) addStore(this, name, store, report.at('stores', name));
      if (props.stores) checkStoreNames(this, report.at('stores'));
    });
  }
}
