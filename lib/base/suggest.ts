import { distance } from 'fastest-levenshtein';

const SLIP_EDITS = 2;

/** Whether a word is so close to another that it is almost certainly a typo. */
export function isSlipFor(word: string, meant: string): boolean {
  return distance(word.toLowerCase(), meant.toLowerCase()) <= SLIP_EDITS;
}

/** The candidates that a word could be a typo of, nearest first. */
export function nearest(word: string, candidates: Iterable<string>, limit = 3): string[] {
  const tolerated = Math.max(SLIP_EDITS, Math.floor(word.length / 3));
  return [...new Set(candidates)]
    .map((candidate) => ({ candidate, edits: distance(word.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ edits }) => edits <= tolerated)
    .sort((a, b) => a.edits - b.edits)
    .slice(0, limit)
    .map(({ candidate }) => candidate);
}

/** A fix that names the nearest candidate, if one is near. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const [best] = nearest(word, candidates, 1);
  return best === undefined ? undefined : `did you mean "${best}"?`;
}
