import { stringAt } from '../../base/json';
import type { YamlDocument } from '../../base/yaml/reader';
import { kindOf } from '../input-format';
import type { FoundBundle } from './bundle-files';
import { shareNamespace } from './clusters';

/** The certificate authority in a Secret of the kind that `helmSecretName` names. Nothing else of the Secret is read. */
export function authorityOf(document: YamlDocument): string | undefined {
  if (kindOf(document) !== 'Secret') return undefined;
  const encoded = stringAt(document.value, 'data', 'cacerts');
  return stringAt(document.value, 'stringData', 'cacerts') ?? (encoded && Buffer.from(encoded, 'base64').toString());
}

/** A bundle with the authority of its login's Secret, if that is among the documents. */
export function withAuthorities(bundle: FoundBundle, documents: readonly YamlDocument[]): FoundBundle {
  const secret = documents.find(
    (one) =>
      authorityOf(one) &&
      stringAt(one.value, 'metadata', 'name') === (bundle.helmSecretName ?? bundle.config.helmSecretName) &&
      shareNamespace(stringAt(one.value, 'metadata', 'namespace'), bundle.namespace),
  );
  return secret ? { ...bundle, config: { ...bundle.config, helmCa: authorityOf(secret) } } : bundle;
}
