import type { JsonObject } from '../../base/json';

const ignoring = (target: JsonObject, ...paths: readonly string[]): JsonObject => ({ paths, target });

/** Has Flux undo changes to a release's objects, except in the fields that other controllers rightly write. */
export const UNDO_DRIFT: JsonObject = {
  mode: 'enabled',
  ignore: [
    // An autoscaler need not be in the tree.
    ignoring({ kind: 'Deployment|StatefulSet' }, '/spec/replicas'),
    // Certificates are injected, and some clouds add selectors. A path cannot name a field of every list item.
    ignoring({ kind: '(Mutating|Validating)WebhookConfiguration' }, '/webhooks'),
    ignoring({ kind: 'CustomResourceDefinition' }, '/spec/conversion'),
    ignoring({ kind: 'APIService' }, '/spec/caBundle', '/spec/insecureSkipTLSVerify'),
    // A volume that was grown by hand cannot shrink again.
    ignoring({ kind: 'PersistentVolumeClaim' }, '/spec/resources'),
    // Calico's operator writes its defaults into the lists of its own settings.
    ignoring({ group: 'operator.tigera.io' }, '/spec'),
    // A finished Job may be cleaned up, and must not run again.
    ignoring({ kind: 'Job' }, ''),
  ],
};
