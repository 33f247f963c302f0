import type { Construct } from 'constructs';
import { Addon, type AddonRules, environmentOf, servicesOf } from '../../addon';
import { Flagger } from '../../components/flagger/flagger';
import { FlaggerNginx, shareNginx } from '../../components/flagger/nginx';
import { NGINX_NAMESPACE } from '../../components/ingress-nginx/chart';
import { KUMA_NAMESPACE, Kuma } from '../../components/kuma/kuma';
import { overridesOf } from '../../components/kurator/fleet-part';
import type { FlaggerPart, FlaggerPluginProps } from './props';

/** Flagger for progressive delivery, with the mesh or ingress controller that it steers. */
export class FlaggerPlugin extends Addon {
  static readonly rules: AddonRules<FlaggerPart, 'flagger'> = {
    key: 'flagger',
    schema: 'FlaggerPluginProps',
    system: true,
    builtIn: { section: 'plugins', order: 140 },
    check({ trafficRoutingProvider, config, testloader, publicTestloader }, report) {
      if (config && trafficRoutingProvider === 'istio')
        report.at('config').warn('has no effect: Istio is not installed by this plugin');
      if (testloader && !publicTestloader) report.at('testloader').warn('has no effect without publicTestloader');
    },
  };

  constructor(scope: Construct, id: string, props: FlaggerPluginProps) {
    super(scope, id);
    this.assemble(FlaggerPlugin.rules, props, () => {
      new Flagger(this, {
        ...this.provide(props),
        provider: props.trafficRoutingProvider,
        overrides: overridesOf(props),
        loadTester: props.publicTestloader ? overridesOf(props.testloader) : undefined,
        part: props,
      });
    });
  }

  private provide(part: FlaggerPart): { namespace: string; after: string[] } {
    switch (part.trafficRoutingProvider) {
      case 'istio':
        return { namespace: 'istio-system', after: [] };
      case 'kuma':
        new Kuma(this, overridesOf(part.config), part);
        return { namespace: KUMA_NAMESPACE, after: ['kuma'] };
      case 'nginx':
        return { namespace: NGINX_NAMESPACE, after: this.provideNginx(part) };
    }
  }

  private provideNginx(part: FlaggerPart): string[] {
    const { report } = environmentOf(this);
    const services = servicesOf(this);
    if (services.ingress?.controllerNamespaces?.nginx === undefined) {
      new FlaggerNginx(this, overridesOf(part.config), part);
    } else if (part.config) {
      report
        .at('config')
        .error('sets up an nginx, and so does modules.ingress.nginx', 'remove it: Flagger uses the one that is there');
    } else {
      shareNginx(this);
    }
    return ['ingress-nginx'];
  }
}
