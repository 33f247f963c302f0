import type { Diagnostic } from '../../base/diagnostics';
import { listAt, stringAt, valueAt } from '../../base/json';
import { apiOf, podTemplateOf } from '../../kernel/kubernetes';
import { finding, type RenderedCluster } from '../rendered-cluster';

const WORKLOAD = /^(apps\/(Deployment|StatefulSet|DaemonSet)|batch\/(Job|CronJob))$/;

/** Containers with no image, which an API server refuses. A merge patch for a container that is not there adds one. */
export function checkContainers({ objects }: RenderedCluster): Diagnostic[] {
  return objects.flatMap((entry) => {
    if (!WORKLOAD.test(apiOf(entry.object))) return [];
    const pod = valueAt(podTemplateOf(entry.object), 'spec');
    const all = [...listAt(pod, 'initContainers'), ...listAt(pod, 'containers')];
    const names = all.filter((one) => stringAt(one, 'image')).map((one) => stringAt(one, 'name'));
    const fix = `if a patch names it, aim that at one of ${names.join(', ')}`;
    return all
      .filter((one) => !stringAt(one, 'image'))
      .map((one) => finding(entry, `the container ${stringAt(one, 'name')} has no image`, { fix }));
  });
}
