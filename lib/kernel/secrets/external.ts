import type { Reporter } from '../../base/diagnostics';
import { stringAt } from '../../base/json';
import { didYouMean } from '../../base/suggest';
import { apiOf, type KubernetesObject } from '../kubernetes';
import type { ExternalSecretRef } from './props';
import type { SecretFormat } from './secrets';

/** The ExternalSecret that fetches a secret's parts and puts them into the consumer's format. */
export function externalSecret(
  metadata: { readonly name: string; readonly namespace: string },
  format: SecretFormat<string>,
  { store, storeKind = 'ClusterSecretStore', key, properties = {} }: ExternalSecretRef['externalSecret'],
  report: Reporter,
): KubernetesObject {
  const parts = Object.keys(format.parts);
  for (const part of Object.keys(properties).filter((one) => !parts.includes(one))) {
    report
      .at('properties', part)
      .error(`is not a part of this secret, which has ${parts.join(', ')}`, didYouMean(part, parts));
  }
  const placeholders = Object.fromEntries(parts.map((part) => [part, `{{ .${part} }}`]));
  const templates = Object.entries(format.keys).map(([name, content]) => [
    name,
    typeof content === 'string' ? placeholders[content] : (content.template ?? content.compose(placeholders)),
  ]);
  const literal = format.moreKeys?.template;
  const templateFrom = literal === undefined ? undefined : [{ target: 'Data', literal }];
  return {
    apiVersion: 'external-secrets.io/v1',
    kind: 'ExternalSecret',
    metadata,
    spec: {
      refreshInterval: '1h',
      secretStoreRef: { kind: storeKind, name: store },
      target: {
        name: metadata.name,
        template: { type: format.type ?? 'Opaque', data: Object.fromEntries(templates), templateFrom },
      },
      data: parts.map((part) => ({
        secretKey: part,
        remoteRef: { key, property: properties[part] ?? (parts.length > 1 ? part : undefined) },
      })),
    },
  };
}

/** The ClusterSecretStore from which an object reads, if it is an ExternalSecret. */
export function storeNamedBy(object: KubernetesObject): string | undefined {
  const field = (name: string): string | undefined => stringAt(object, 'spec', 'secretStoreRef', name);
  const isReader = apiOf(object) === 'external-secrets.io/ExternalSecret' && field('kind') === 'ClusterSecretStore';
  return isReader ? field('name') : undefined;
}
