import type { JsonObject } from '../../base/json';
import { toYaml } from '../../base/yaml/writer';
import { KEEP_ON_UNINSTALL } from '../kubernetes';

const CRD = { apiVersion: 'apiextensions.k8s.io/v1', kind: 'CustomResourceDefinition' };

/** The post-renderer that keeps a chart's templated CRDs through the uninstall with which Flux retries an install. */
export const KEEP_CRDS: JsonObject = {
  kustomize: {
    patches: [
      {
        target: { kind: CRD.kind },
        patch: toYaml({ ...CRD, metadata: { name: 'any', annotations: KEEP_ON_UNINSTALL } }),
      },
    ],
  },
};
