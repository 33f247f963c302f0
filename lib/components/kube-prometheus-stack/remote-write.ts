import type { Construct } from 'constructs';
import { type JsonObject, type Reporter, requireNamedSecrets, useSecret } from '../../addon';
import { MONITORING_NAMESPACE } from './chart';

const BEARER_TOKEN = {
  description: 'The bearer token of a remote write',
  parts: { token: {} },
  keys: { token: 'token' },
} as const;

/** `report` is at the list. */
export function checkRemoteWrite(targets: readonly JsonObject[] = [], report: Reporter): void {
  targets.forEach(({ url, bearerToken, authorization }, index) => {
    const target = report.at(index);
    if (typeof url !== 'string' || !/^https?:\/\/\S+$/.test(url)) {
      target.at('url').error(url === undefined ? 'is required' : 'must be a URL that starts with http:// or https://');
    } else if (/^\w+:\/\/[^/]*:[^/]*@/.test(url)) {
      target.at('url').error('holds a password, which would be committed', 'use basicAuth, which names a Secret');
    }
    if (bearerToken && authorization)
      target.at('bearerToken').error('cannot be given beside authorization', 'keep one');
  });
}

/** The user's targets, with inline tokens moved into Secrets and every Secret listed. `report` is at the list. */
export function useRemoteWrite(scope: Construct, targets: readonly JsonObject[] = [], report: Reporter): JsonObject[] {
  const namespace = MONITORING_NAMESPACE;
  return targets.map(({ bearerToken, ...target }, index) => {
    requireNamedSecrets(scope, target, { namespace, description: 'Named by a remote write', report: report.at(index) });
    if (typeof bearerToken !== 'string' || bearerToken === '') return target;
    const secret = useSecret(scope, {
      namespace,
      name: `remote-write-${index}`,
      format: BEARER_TOKEN,
      source: bearerToken,
      report: report.at(index, 'bearerToken'),
    });
    return { ...target, authorization: { credentials: secret.keyRef('token') } };
  });
}
