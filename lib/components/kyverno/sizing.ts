import { podFields, type Replicated, type Sizing } from '../../addon';

const CONTROLLERS = ['admission', 'background', 'cleanup', 'reports'];

/** The chart that Kurator installs has one replica of each controller, unless the profile is `ha`. */
export function kyvernoSizing(old: boolean): Sizing {
  return {
    requests: Object.fromEntries(
      CONTROLLERS.map((name) =>
        name === 'admission'
          ? ['admissionController.container.resources', ['100m', '128Mi']]
          : [`${name}Controller.resources`, ['100m', '64Mi']],
      ),
    ),
    priority: old ? CONTROLLERS.map((name) => `${name}Controller.priorityClassName`) : ['global.priorityClassName'],
    workloads: CONTROLLERS.map((name): Replicated => {
      const most = name === 'admission' ? 3 : 2;
      return {
        name: `kyverno-${name}-controller`,
        at: `${name}Controller`,
        replicas: [1, old ? 1 : most, most],
        budget: 'automatic',
      };
    }),
    // The old chart's template misspells its own switch.
    defaults: ({ profile }) => ({ 'admissionController.antiAffinity.enable': (old && profile === 'ha') || undefined }),
    patches: ({ priorityClassName, resources }) =>
      old
        ? [
            podFields(
              { kind: 'CronJob' },
              { priorityClassName, containers: [{ name: 'cleanup', resources: resources('10m', '64Mi') }] },
            ),
          ]
        : [],
  };
}
