import type { Construct } from 'constructs';
import { Addon, type AddonRules, isEnabled, parseHostPort, resolvePlacement } from '../../addon';
import { Calico } from '../../components/calico/calico';
import { Cilium } from '../../components/cilium/cilium';
import { checkNetworking } from './checks';
import type { NetworkingConfig, NetworkingModuleProps } from './props';

/** The CNI: Calico or Cilium. It waits for no other module, and is never pruned. */
export class NetworkingModule extends Addon {
  static readonly rules: AddonRules<NetworkingConfig, 'networking'> = {
    key: 'networking',
    schema: 'NetworkingModuleProps',
    system: true,
    builtIn: { section: 'modules', order: 10 },
    check: checkNetworking,
  };

  constructor(scope: Construct, id: string, props: NetworkingModuleProps) {
    super(scope, id);
    this.assemble(NetworkingModule.rules, props, ({ common, report }) => {
      const { type, tigeraOperator = {}, cilium, kubeProxy, overrides } = props;
      const directApi = kubeProxy === 'none' ? parseHostPort(common.apiServerAddress ?? '') : undefined;
      if (type !== 'none' && kubeProxy === 'none' && !directApi) {
        report
          .at('kubeProxy')
          .error(
            'is none, so the pod network cannot reach the API server by its Service',
            'set common.apiServerAddress',
          );
      }
      if (type === 'calico') {
        const { cni, podCidr, blockSize, whisker = true, crds } = tigeraOperator;
        new Calico(this, {
          placement: resolvePlacement(tigeraOperator.overrides, overrides, common),
          policyOnly: cni === 'AmazonVPC',
          nftables: kubeProxy === 'nftables',
          directApi,
          podCidr,
          blockSize,
          whisker,
          crds,
          overrides: tigeraOperator,
          ingress: overrides?.ingresses?.whisker,
        });
      } else if (type === 'cilium' && cilium) {
        new Cilium(this, {
          placement: resolvePlacement(cilium.overrides, overrides, common),
          podCidr: cilium.podCidr,
          maskSize: Number(cilium.maskSize),
          directApi,
          hubble: isEnabled(cilium.hubble),
          overrides: cilium,
          ingress: overrides?.ingresses?.hubble,
        });
      }
    });
  }
}
