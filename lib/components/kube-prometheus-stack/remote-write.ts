import type { Construct } from 'constructs';
import {
  holdsConcealed,
  type JsonObject,
  type JsonValue,
  mapAt,
  type Reporter,
  requireNamedSecrets,
  useSecret,
} from '../../addon';
import { MONITORING_NAMESPACE } from './chart';

const BEARER_TOKEN = {
  description: 'The bearer token of a remote write',
  parts: { token: {} },
  keys: { token: 'token' },
} as const;

/** `report` is at the list. */
export function checkRemoteWrite(targets: readonly JsonObject[] = [], report: Reporter): void {
  targets.forEach(({ url, bearerToken, authorization, headers }, index) => {
    const target = report.at(index);
    if (typeof url !== 'string' || !(holdsConcealed(url) || /^https?:\/\/\S+$/.test(url))) {
      target.at('url').error(url === undefined ? 'is required' : 'must be a URL that starts with http:// or https://');
    } else if (!holdsConcealed(url) && /^\w+:\/\/[^/]*:[^/]*@/.test(url)) {
      target.at('url').error('holds a password, which would be committed', 'use basicAuth, which names a Secret');
    }
    const header = authorizationHeader(headers);
    if (header && (bearerToken || authorization)) {
      target.at('headers', header).error('cannot be given beside bearerToken or authorization', 'keep one');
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
    // Prometheus refuses this header among the others, so it takes the form that works.
    const header = authorizationHeader(target.headers);
    const { [header ?? '']: given, ...headers } = mapAt(target.headers);
    const [, type, source = bearerToken] = (typeof given === 'string' && /^(?:(\S+) +)?(.*)$/s.exec(given)) || [];
    if (typeof source !== 'string' || source === '') return target;
    // Prometheus takes no Basic there, and the scheme of secret text is not known.
    if (header && (!type || /^basic$/i.test(type) || holdsConcealed(type))) {
      report
        .at(index, 'headers', header)
        .error('is a header that Prometheus sets itself', 'use bearerToken, or basicAuth, which names a Secret');
    }
    const secret = useSecret(scope, {
      namespace,
      name: `remote-write-${index}`,
      format: BEARER_TOKEN,
      source,
      report: header ? report.at(index, 'headers', header) : report.at(index, 'bearerToken'),
    });
    return {
      ...target,
      headers: Object.keys(headers).length > 0 ? headers : undefined,
      authorization: { type, credentials: secret.keyRef('token') },
    };
  });
}

function authorizationHeader(headers: JsonValue | undefined): string | undefined {
  return Object.keys(mapAt(headers)).find((name) => name.toLowerCase() === 'authorization');
}
