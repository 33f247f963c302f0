import type { Engine } from '../engine';
import { FluxDelivery } from './flux-delivery';
import { driveFromHub } from './hub/drive';
import { FLUX_LOCATION } from './location';
import { predictFlux } from './predict';
import { readFlux } from './read';

export const FLUX: Engine = {
  title: 'Flux',
  can: {
    runsBundles: false,
    setsSingleValues: true,
    separatesClusters: true,
    hasSourceObject: true,
    undoesDriftByField: true,
    installsWithHelm: true,
  },
  source: { needsUrl: false, readsArtifacts: true },
  clustersFolder: '',
  location: FLUX_LOCATION,
  write: (context) => new FluxDelivery(context),
  drive: driveFromHub,
  read: readFlux,
  predict: predictFlux,
  advice: {
    clusterRemoved: {
      consequence: 'Flux fails on the missing folder, and everything is left running with no more updates.',
      step: "Retire the cluster or, after a rename, apply the new folder's bootstrap/ to it.",
    },
    handOver: 'Before you merge, run flux uninstall, which leaves what Flux installed.',
  },
};
