/** Whether an entry of `patchesStrategicMerge` is the patch itself, and not the path of a file. */
export function isInlinePatch(text: string): boolean {
  return /\n|:\s|^\s*\{/.test(text);
}
