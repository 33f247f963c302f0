import { ValidatingPolicy, type ValidatingPolicySpec } from '../../../imports/policies.kyverno.io';
import { type JsonObject, type KubernetesObject, objectOf } from '../../addon';

/** The default policies that the upstream chart has. */
export const CHART_POLICIES: readonly string[] = [
  'disallow-capabilities',
  'disallow-capabilities-strict',
  'disallow-host-namespaces',
  'disallow-host-path',
  'disallow-host-ports',
  'disallow-privilege-escalation',
  'disallow-privileged-containers',
  'disallow-proc-mount',
  'require-run-as-nonroot',
  'restrict-sysctls',
];

function matching(group: string, resource: string): ValidatingPolicySpec['matchConstraints'] {
  return {
    resourceRules: [
      { apiGroups: [group], apiVersions: ['v1'], operations: ['CREATE', 'UPDATE'], resources: [resource] },
    ],
  };
}

/** Every address of an Ingress, as lists of host and path by rule. */
function addressesOf(ingress: string): string {
  const paths = "rule.?http.?paths.orValue([]).map(path, rule.?host.orValue('*') + path.?path.orValue('/'))";
  return `${ingress}.spec.?rules.orValue([]).map(rule, ${paths})`;
}

const OWN_POLICIES: Readonly<Record<string, ValidatingPolicySpec>> = {
  'disallow-latest-tag': {
    matchConstraints: matching('', 'pods'),
    validations: [
      {
        expression:
          '(object.spec.containers + object.spec.?initContainers.orValue([]))' +
          ".all(one, one.image.matches('@|:[^/:]+$') && !one.image.endsWith(':latest'))",
        message: 'Name every image by a digest or by a tag other than latest.',
      },
    ],
  },
  'require-pod-probes': {
    matchConstraints: matching('', 'pods'),
    validations: [
      {
        expression:
          "object.spec.?restartPolicy.orValue('Always') != 'Always' || " +
          'object.spec.containers.all(one, has(one.livenessProbe) || has(one.readinessProbe) || has(one.startupProbe))',
        message: 'Give every container of a long-running pod a liveness, readiness or startup probe.',
      },
    ],
  },
  'unique-ingress-host-and-path': {
    matchConstraints: matching('networking.k8s.io', 'ingresses'),
    variables: [
      {
        name: 'others',
        expression:
          "resource.List('networking.k8s.io/v1', 'ingresses', '').?items.orValue([]).filter(other, " +
          'other.metadata.name != object.metadata.name || other.metadata.namespace != object.metadata.namespace)',
      },
      { name: 'wanted', expression: addressesOf('object') },
    ],
    validations: [
      {
        expression:
          `!variables.others.exists(other, ${addressesOf('other')}` +
          '.exists(taken, taken.exists(address, variables.wanted.exists(own, address in own))))',
        message: 'Another Ingress has this host and path.',
      },
    ],
  },
};

/** The default policies that Kyverno's own chart lacks. */
export function ownPolicies(action: 'Audit' | 'Enforce'): KubernetesObject[] {
  const validationActions = [action === 'Enforce' ? 'Deny' : 'Audit'];
  return Object.entries(OWN_POLICIES).map(([name, spec]) =>
    objectOf(ValidatingPolicy, { metadata: { name }, spec: { ...spec, validationActions } }),
  );
}

/** The fields that keep a policy out of some namespaces. */
export function exemption(namespaces: readonly string[]): JsonObject {
  const expression = `!(request.namespace in ${JSON.stringify(namespaces)})`;
  return { spec: { matchConditions: [{ name: 'not-exempt', expression }] } };
}
