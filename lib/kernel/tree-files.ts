/** In each top-level folder of a tree, the files that synth wrote: the only ones that it replaces or removes. */
export const FILE_LIST = '.flotilla-files';

/** Where new files wait. It is inside the output folder, so that a move out of it never crosses a file system. */
export const SWAP_FOLDER = '.flotilla-swap';

/** In the swap folder, the list of files to remove. While it exists the tree is part old and part new. */
export const SWAP_JOURNAL = 'commit.json';
