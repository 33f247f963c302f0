import type { Construct } from 'constructs';
import { addMonitors, instance, podPanels, rateOf } from '../../addon';
import { AWS_CONTROLLER, AWS_CONTROLLER_NAMESPACE as namespace } from './chart';

const ERRORS = `controller_runtime_reconcile_errors_total{job="${namespace}/${AWS_CONTROLLER}"}`;

export function addAwsControllerMonitors(scope: Construct): void {
  addMonitors(scope, AWS_CONTROLLER, {
    namespace,
    scrapes: [{ name: AWS_CONTROLLER, of: 'pods', labels: instance(AWS_CONTROLLER), port: 'metrics-server' }],
    alerts: [
      {
        name: 'AwsLoadBalancersNotReconciled',
        // The controller backs off to one try in about 17 minutes.
        expr: `sum by (controller) (increase(${ERRORS}[20m])) > 0`,
        for: '45m',
        severity: 'warning',
        summary: "AWS's load balancer controller keeps failing at a {{ $labels.controller }}.",
      },
    ],
    dashboard: {
      title: 'AWS load balancers',
      folder: 'Ingress',
      panels: [
        { title: 'Errors a second', expr: rateOf(ERRORS, 'controller') },
        ...podPanels(namespace, `${AWS_CONTROLLER}-.+`),
      ],
    },
  });
}
