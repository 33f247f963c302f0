import { type Diagnostic, type FieldPath, formatPath } from '../../base/diagnostics';
import { didYouMean } from '../../base/suggest';
import { apiOf, type KubernetesObject } from '../../kernel/kubernetes';
import { holdsPatterns, walk } from '../objects';
import { finding, mayBeUnseen, oncePerOwner, type RenderedCluster } from '../rendered-cluster';
import { objectsAtRunTime } from '../run-time';

const ON_EVERY_CLUSTER = ['system-cluster-critical', 'system-node-critical'];

/** PriorityClasses that nothing makes, or that wait for their user. Kubernetes refuses a pod whose class is absent. */
export function checkPriorityClasses(cluster: RenderedCluster): Diagnostic[] {
  const classes = cluster.objects.filter(({ object }) => apiOf(object) === 'scheduling.k8s.io/PriorityClass');
  const declared = objectsAtRunTime(cluster).filter(({ object }) => object.kind === 'PriorityClass');
  const given = [...ON_EVERY_CLUSTER, ...declared.map(({ object }) => object.metadata.name)];
  const isFirst = oncePerOwner();
  return cluster.objects.flatMap((user) =>
    classesNamedBy(user.object).flatMap(({ name, path }) => {
      if (given.includes(name) || !isFirst(user, name)) return [];
      const near = classes.filter(({ destination }) => destination === user.destination);
      const maker = near.find(({ object }) => object.metadata.name === name);
      const field = formatPath(path);
      if (maker?.unit.after.has(user.unit.name)) {
        const message = `PriorityClass ${name} is in unit ${maker.unit.name}, which waits for this one`;
        return [finding(user, message, { field, fix: 'move the PriorityClass to an earlier unit' })];
      }
      if (maker || mayBeUnseen(cluster, user.destination)) return [];
      const fix =
        didYouMean(name, [...given, ...near.map(({ object }) => object.metadata.name)]) ??
        'add the PriorityClass, unless the cluster has it already';
      return [finding(user, `nothing in the tree makes PriorityClass ${name}`, { severity: 'warning', field, fix })];
    }),
  );
}

function classesNamedBy(object: KubernetesObject): { name: string; path: FieldPath }[] {
  const found: { name: string; path: FieldPath }[] = [];
  // A release's values are checked through the objects that it renders.
  if (holdsPatterns(object) || object.kind === 'HelmRelease' || !object.spec) return found;
  walk(object, (name, path) => {
    if (path.at(-1) === 'priorityClassName' && typeof name === 'string' && name) found.push({ name, path: [...path] });
  });
  return found;
}
