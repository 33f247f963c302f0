import type { Engine } from '../engine';
import { ArgoDelivery } from './argo-delivery';
import { hookEventsOf } from './hooks';
import { isWrittenOnce } from './ignored-fields';
import { ARGO_CD_LOCATION } from './location';
import { DEFAULT_NAMESPACE } from './names';
import { objectionsTo } from './objections';
import { predictArgoCd } from './predict';
import { readArgoCd } from './read';

export const ARGO_CD: Engine = {
  title: 'Argo CD',
  can: {
    runsBundles: false,
    setsSingleValues: false,
    separatesClusters: true,
    hasSourceObject: false,
    undoesDriftByField: false,
    installsWithHelm: false,
  },
  source: { needsUrl: true, readsArtifacts: true, defaultSecret: 'flotilla' },
  ownProps: ['argoCdNamespace', 'argoCdCentral'],
  namespaceOf: ({ argoCdCentral, argoCdNamespace = DEFAULT_NAMESPACE }) =>
    argoCdCentral ? undefined : argoCdNamespace,
  clustersFolder: '',
  location: ARGO_CD_LOCATION,
  write: (context) => new ArgoDelivery(context),
  read: readArgoCd,
  predict: predictArgoCd,
  renderedCharts: {
    objections: objectionsTo,
    isHook: (object) => hookEventsOf(object).length > 0,
    isWrittenOnce,
  },
  advice: {
    clusterRemoved: {
      consequence: 'Argo CD fails on the missing folder, and everything is left running with no more updates.',
      step: 'Remove the finalizers of its Applications and delete them, the root first. After a rename, then apply the new bootstrap/.',
    },
    handOver:
      'Before you merge, delete the root Application, then remove the finalizers of the other Applications and delete them.',
  },
};
