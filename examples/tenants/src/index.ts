import {
  Addon,
  type AddonRules,
  addCheck,
  defineService,
  ensureNamespace,
  FORMATS,
  systemNamespaces,
  Unit,
} from 'cdk8s-flotilla/addon';
import type { Construct } from 'constructs';
import { networkPolicy, quotaObjects, roleBinding } from './objects';
import { SCHEMA, type TenantsConfig, type TenantsProps } from './props';

export type { Tenant, TenantsConfig, TenantsProps } from './props';

/** Tells other add-ons which namespaces belong to tenants. */
export const TENANTS = defineService<{ readonly namespaces: readonly string[] }>('example.com/tenants');

/** A namespace for each tenant, with a quota, RBAC and a default network policy. */
export class Tenants extends Addon {
  static readonly rules: AddonRules<TenantsConfig, 'tenants'> = {
    key: 'tenants',
    schema: SCHEMA,
    check({ namespaces }, report) {
      const { test, expected } = FORMATS['dns-label'];
      for (const name of Object.keys(namespaces)) {
        if (!test(name)) report.at('namespaces', name).error(`must be ${expected}`, 'rename the tenant');
      }
    },
    offers: ({ namespaces }) => TENANTS.offer({ namespaces: Object.keys(namespaces).sort() }),
  };

  constructor(scope: Construct, id: string, props: TenantsProps) {
    super(scope, id);
    this.assemble(Tenants.rules, props, ({ services, report }) => {
      const controllers = Object.values(services.ingress?.controllerNamespaces ?? {}).flatMap((name) => name ?? []);
      // One unit for all tenants, so that Flux revokes the RoleBindings of a tenant that leaves.
      const unit = new Unit(this, 'tenants');
      for (const [name, { admins, viewers, quota, allowFrom = [] }] of Object.entries(props.namespaces)) {
        ensureNamespace(this, name, { labels: { 'pod-security.kubernetes.io/enforce': 'baseline' } });
        unit.add(
          ...quotaObjects(name, { ...props.defaultQuota, ...quota }),
          roleBinding(name, 'admin', admins),
          viewers && roleBinding(name, 'view', viewers),
          networkPolicy(name, [...controllers, ...allowFrom]),
        );
      }
      // Which namespaces are the platform's is known only once every add-on is built.
      addCheck(this, (_objects, cluster) => {
        for (const name of systemNamespaces(cluster).filter((one) => Object.hasOwn(props.namespaces, one))) {
          report.at('namespaces', name).error('is a namespace of the platform', 'rename the tenant');
        }
      });
    });
  }
}
