import { Construct } from 'constructs';
import { exemptNamespaces, patching, Release, type ReleaseOverrides, toYaml, Unit } from '../../addon';
import { KYVERNO_NAMESPACE, POLICIES_CHART } from './chart';
import { OLD_KYVERNO_CHART } from './old-chart';

/** Policies that hold pods to one of Kubernetes' Pod Security Standards. */
export interface PodSecurity {
  /**
   * `privileged` has no policies.
   * @default 'baseline'
   */
  readonly standard?: 'privileged' | 'baseline' | 'restricted';
  /**
   * How a violation is ranked in policy reports.
   * @default 'medium'
   */
  readonly severity?: 'low' | 'medium' | 'high';
  /**
   * Whether a violation is only reported or is refused.
   * @default 'Audit'
   */
  readonly validationFailureAction?: 'Audit' | 'Enforce';
}

const BASELINE = [
  'disallow-capabilities',
  'disallow-host-namespaces',
  'disallow-host-path',
  'disallow-host-ports',
  'disallow-host-process',
  'disallow-privileged-containers',
  'disallow-proc-mount',
  'disallow-selinux',
  'restrict-apparmor-profiles',
  'restrict-seccomp',
  'restrict-sysctls',
];

const POLICIES = {
  privileged: [],
  baseline: BASELINE,
  restricted: [
    ...BASELINE,
    'disallow-capabilities-strict',
    'disallow-privilege-escalation',
    'require-run-as-non-root-user',
    'require-run-as-nonroot',
    'restrict-seccomp-strict',
    'restrict-volume-types',
  ],
};

export interface PodSecurityOptions extends PodSecurity {
  /** The engine is from before ValidatingPolicies. */
  readonly old: boolean;
  /** The engine is the policy module's, whose own policies have the same names. */
  readonly guest: boolean;
  readonly excludedNamespaces: readonly string[];
  readonly naming: { readonly releaseName?: string };
  readonly overrides?: ReleaseOverrides;
}

/** The upstream Pod Security policies. */
export class PodSecurityPolicies extends Construct {
  constructor(scope: Construct, options: PodSecurityOptions) {
    super(scope, 'pod-security');
    const { standard = 'baseline', severity = 'medium', validationFailureAction = 'Audit', old, guest } = options;
    const names: readonly string[] = POLICIES[standard];
    const kind = old ? 'ClusterPolicy' : 'ValidatingPolicy';
    const finalName = (name: string): string => (guest ? `pod-security-${name}` : name);
    const renames = names.map((name) => ({
      target: { kind, name },
      patch: toYaml([{ op: 'replace', path: '/metadata/name', value: finalName(name) }]),
    }));
    const unit = new Unit(this, 'kyverno-pod-security', { admits: ['*'] });
    new Release(unit, guest ? 'kyverno-pod-security' : 'kyverno-policies', {
      needs: [old ? 'kyverno.io' : 'policies.kyverno.io'],
      renders: { [kind]: names.map(finalName) },
      releaseName: options.naming.releaseName,
      namespace: KYVERNO_NAMESPACE,
      chart: old ? { ...POLICIES_CHART, version: OLD_KYVERNO_CHART.version } : POLICIES_CHART,
      values: { podSecurityStandard: standard, podSecuritySeverity: severity, validationFailureAction },
      // Background scans bypass the webhook's exemptions, and would report our own pods.
      final: (cluster) => {
        const namespaces = exemptNamespaces(this, cluster, options.excludedNamespaces);
        const exclusion = { any: [{ resources: { namespaces } }] };
        if (old) return { values: { policyExclude: Object.fromEntries(names.map((name) => [name, exclusion])) } };
        return names.length > 0 ? { values: { vpolExclude: { excludeNamespaces: namespaces } } } : {};
      },
      overrides: options.overrides,
      spec: guest ? patching(...renames) : undefined,
    });
  }
}
