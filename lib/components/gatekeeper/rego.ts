/** Finds the pod in any kind of workload, and says whether the request can still be refused. */
const WORKLOAD = `
object := input.review.object

pod := object.spec if object.kind == "Pod"

pod := object.spec.jobTemplate.spec.template.spec if object.kind == "CronJob"

pod := object.spec.template.spec if not object.kind in {"Pod", "CronJob"}

# A pod cannot be mended in place, and refusing its update would only keep its finalizers from being removed.
judged if not frozen

frozen if {
  object.kind == "Pod"
  input.review.operation in {"UPDATE", "DELETE"}
}
`;

function probeRule(probe: string): string {
  return `${WORKLOAD}
violation contains {"msg": sprintf("container %s has no ${probe}", [container.name])} if {
  judged
  not runs_once
  some container in pod.containers
  not container.${probe}
}

runs_once if pod.restartPolicy in {"Never", "OnFailure"}
`;
}

const SECURITY_CONTROLS = `${WORKLOAD}
violation contains {"msg": sprintf("container %s %s", [container.name, fault])} if {
  judged
  some list in ["containers", "initContainers"]
  some container in pod[list]
  some fault, found in {
    "must name its image by a digest or by a tag other than latest": floats(container.image),
    "has no CPU limit": lacks_limit(container, "cpu"),
    "has no memory limit": lacks_limit(container, "memory"),
    "must set allowPrivilegeEscalation to false": may_escalate(container),
    "must set runAsNonRoot, or a runAsUser other than 0": may_be_root(container),
  }
  found
}

default floats(_) := false

floats(image) if not regex.match(\`@|:[^/:]+$\`, image)

floats(image) if endswith(image, ":latest")

default lacks_limit(_, _) := false

lacks_limit(container, resource) if not container.resources.limits[resource]

default may_escalate(_) := false

may_escalate(container) if not container.securityContext.allowPrivilegeEscalation == false

default may_be_root(_) := false

may_be_root(container) if setting(container, "runAsUser") == 0

may_be_root(container) if {
  not setting(container, "runAsUser")
  not setting(container, "runAsNonRoot")
}

setting(container, key) := value if {
  value := container.securityContext[key]
} else := pod.securityContext[key]
`;

const UNIQUE_INGRESS_HOST = `
ingress := input.review.object

violation contains {"msg": sprintf("host %s belongs to Ingress %s/%s", [rule.host, namespace, name])} if {
  some rule in ingress.spec.rules
  other := data.inventory.namespace[namespace]["networking.k8s.io/v1"].Ingress[name]
  [namespace, name] != [ingress.metadata.namespace, ingress.metadata.name]
  some taken in other.spec.rules
  taken.host == rule.host
  not solves_challenge(ingress)
  not solves_challenge(other)
}

# cert-manager answers an HTTP challenge through a second Ingress for the same host.
solves_challenge(candidate) if {
  every rule in candidate.spec.rules {
    every path in rule.http.paths {
      startswith(path.path, "/.well-known/acme-challenge/")
    }
  }
}
`;

const UNIQUE_SERVICE_SELECTOR = `
service := input.review.object

violation contains {"msg": sprintf("Service %s has the same selector", [name])} if {
  count(service.spec.selector) > 0
  other := data.inventory.namespace[service.metadata.namespace].v1.Service[name]
  name != service.metadata.name
  other.spec.selector == service.spec.selector
}
`;

const PROTECTED_NAMESPACE = `
violation contains {"msg": "to delete this namespace, first annotate it with opa.sighup.io/indelible-ns=no"} if {
  input.review.operation == "DELETE"
  input.review.oldObject.kind == "Namespace"
  not input.review.oldObject.metadata.annotations["opa.sighup.io/indelible-ns"] == "no"
}
`;

/** The rules of each kind of constraint, in Rego v1. The kinds are KFD's, so that users' own constraints still work. */
export const REGO_BY_KIND: Readonly<Record<string, string>> = {
  K8sLivenessProbe: probeRule('livenessProbe'),
  K8sProtectedNamespace: PROTECTED_NAMESPACE,
  K8sReadinessProbe: probeRule('readinessProbe'),
  K8sUniqueIngressHost: UNIQUE_INGRESS_HOST,
  K8sUniqueServiceSelector: UNIQUE_SERVICE_SELECTOR,
  SecurityControls: SECURITY_CONTROLS,
};
