import type { Construct } from 'constructs';
import { type Reporter, type SecretHandle, useSecret } from '../../addon';
import { DEX_NAMESPACE } from '../dex/chart';
import type { OidcKubernetesAuth } from './props';

const SECRETS = {
  clientSecret: { name: 'gangplank-client', description: "The secret of kubectl's client at Dex" },
  sessionSecurityKey: { name: 'gangplank-session', description: "The key of Gangplank's cookies" },
};

export type GangplankSecrets = Readonly<Record<keyof typeof SECRETS, ReturnType<SecretHandle['keyRef']>>>;

/** They are in Dex's namespace, so that both programs read one client secret. `report` is at `config`. */
export function useGangplankSecrets(scope: Construct, config: OidcKubernetesAuth, report: Reporter): GangplankSecrets {
  const use = (key: keyof GangplankSecrets): ReturnType<SecretHandle['keyRef']> => {
    const { name, description } = SECRETS[key];
    return useSecret<string>(scope, {
      namespace: DEX_NAMESPACE,
      name,
      format: { description, parts: { [key]: { generate: 'alphanumeric' } }, keys: { [key]: key }, renamable: true },
      source: config[key],
      report: report.at(key),
    }).keyRef(key);
  };
  return { clientSecret: use('clientSecret'), sessionSecurityKey: use('sessionSecurityKey') };
}
