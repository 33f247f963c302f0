import type { JsonObject } from '../json';
import { KEEP_ON_UNINSTALL } from '../kubernetes';
import { toYaml } from '../yaml/writer';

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
