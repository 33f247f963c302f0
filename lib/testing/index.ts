export type { ObjectSet } from './object-set';
export { type RenderOptions, renderCluster } from './render';
export { synthApp, synthCluster, synthConstruct, synthOne } from './synth';
export type { SynthesizedCluster } from './synthesized-cluster';
export * from './types';
