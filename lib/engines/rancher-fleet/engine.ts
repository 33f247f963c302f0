import type { Engine } from '../engine';
import { RANCHER_FLEET_LOCATION } from './location';
import { predictRancherFleet } from './predict';
import { readRancherFleet } from './read';

export const RANCHER_FLEET: Engine = {
  title: 'Rancher Fleet',
  can: {
    runsBundles: true,
    setsSingleValues: false,
    separatesClusters: false,
    hasSourceObject: false,
    undoesDriftByField: false,
    installsWithHelm: true,
  },
  source: { needsUrl: false, readsArtifacts: false },
  clustersFolder: 'clusters/',
  location: RANCHER_FLEET_LOCATION,
  write(context) {
    // Loaded late, so that a run for another engine does not pay for it.
    const { RancherDelivery } = require('./rancher-delivery') as typeof import('./rancher-delivery');
    return new RancherDelivery(context);
  },
  read: readRancherFleet,
  predict: predictRancherFleet,
  advice: {
    clusterRemoved: {
      consequence: 'Rancher Fleet removes its bundles, and leaves those that hold data running with no more updates.',
      step: 'Retire the cluster, or uninstall the releases that are left with helm.',
    },
    handOver:
      'Before you merge, set keepResources on the GitRepo, wait until every cluster has it, and delete the GitRepo.',
  },
};
