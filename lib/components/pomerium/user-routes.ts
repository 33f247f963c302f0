import { isJsonObject, type JsonObject, parseYaml, type Reporter, SILENT } from '../../addon';
import type { PomeriumConfig } from './props';

/** Route fields at which Pomerium refuses to start, with what takes the place of each. */
const REMOVED: Readonly<Record<string, string>> = {
  allowed_groups: 'write a policy with a claim/groups rule',
  set_authorization_header: 'use set_request_headers',
};

/** The user's routes, from either field; `undefined` for a `policy` that is no YAML list of maps. */
export function userRoutes({ routes = [], policy = '' }: PomeriumConfig): readonly JsonObject[] | undefined {
  if (routes.length > 0) return routes as readonly JsonObject[];
  const documents = parseYaml(policy, 'policy', SILENT);
  const list = documents?.[0]?.value ?? [];
  return documents && documents.length <= 1 && Array.isArray(list) && list.every(isJsonObject) ? list : undefined;
}

export function checkPomerium(config: PomeriumConfig, report: Reporter): void {
  const { routes = [], policy = '', defaultRoutesPolicy: policies } = config;
  const listed = routes.length > 0;
  if (listed && policy.trim()) report.at('policy').warn('has no effect beside routes', 'move its routes there');
  const all = userRoutes(config);
  if (!all) report.at('policy').error('must be YAML text that holds a list of routes', 'write them under routes');
  all?.forEach((route, index) => {
    checkRoute(route, report.at(listed ? 'routes' : 'policy', index));
  });
  if (policies?.ingressForecastle?.length && policies.ingressNgnixForecastle?.length) {
    report
      .at('defaultRoutesPolicy', 'ingressNgnixForecastle')
      .error('is the older name of ingressForecastle, which is also set', 'keep one');
  }
}

/** One bad route stops Pomerium, and with it every UI. */
function checkRoute(route: JsonObject, report: Reporter): void {
  if (typeof route.from !== 'string') report.at('from').error('is required', 'give the URL that users open');
  if (!route.to && !route.redirect && !route.response) report.error('must have one of to, redirect and response');
  for (const [field, fix] of Object.entries(REMOVED)) {
    if (route[field] !== undefined) report.at(field).error('was removed from Pomerium, which would not start', fix);
  }
}
