/** Where KFD keeps its own copies of images, under paths and tags of its own. */
export const KFD_REGISTRY = 'registry.sighup.io/fury';
