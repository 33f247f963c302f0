export { synthApp, synthCluster, synthConstruct, synthOne } from './synth';
export type { SynthesizedCluster } from './synthesized-cluster';
