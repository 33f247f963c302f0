import { type ChartFacts, type ChartImage, nest, type RepositoryChart, withoutParts } from '../../addon';
import { recorded } from '../recorded';

export const CILIUM_NAMESPACE = 'kube-system';

export const CILIUM_CHART: RepositoryChart = {
  repository: 'https://helm.cilium.io',
  name: 'cilium',
  version: '1.20.0',
};

/** A mirror is filled by tag, and a copy of one platform has another digest than the one that the chart pins. */
function image(key: string, name: string): ChartImage {
  return {
    image: `quay.io/cilium/${name}`,
    // The chart appends the suffix to the operator's name by itself.
    values: ({ repository }) => nest(key, { repository: repository.replace(/-generic$/, ''), useDigest: false }),
  };
}

export const CILIUM_FACTS = recorded(CILIUM_CHART, {
  minKubernetes: '1.21',
  images: [
    image('image', 'cilium'),
    image('operator.image', 'operator-generic'),
    image('envoy.image', 'cilium-envoy'),
    image('hubble.relay.image', 'hubble-relay'),
    image('hubble.ui.frontend.image', 'hubble-ui'),
    image('hubble.ui.backend.image', 'hubble-ui-backend'),
  ],
  nodeSelectorKeys: ['operator.nodeSelector', 'hubble.relay.nodeSelector', 'hubble.ui.nodeSelector'],
  pullSecretValues: (name) => ({ imagePullSecrets: [{ name }] }),
});

export const FACTS_WITHOUT_HUBBLE: ChartFacts = {
  ...withoutParts(CILIUM_FACTS, [{ objects: /hubble|^Secret cilium-ca$/, images: /hubble/ }]),
  nodeSelectorKeys: ['operator.nodeSelector'],
};
