/** What Flux leaves out of a source's artifact unless it is told otherwise. */
const LEFT_OUT =
  /\.(jpe?g|gif|png|wmv|flv|tar\.gz|zip)(\/|$)|(^|\/)(\.git(modules|attributes|hub)|\.circleci|(\.travis|\.gitlab-ci|appveyor|\.drone|codeship-(services|steps)|\.goreleaser)\.yml|(cloudbuild|\.sops|\.flux)\.yaml)(\/|$)/;

/** The ignore files that a cluster's folder needs, so that all its files reach the cluster. */
export function ignoreFilesFor(paths: readonly string[]): [name: string, text: string][] {
  // Only where it is needed: with any such file, Flux applies its default patterns nowhere in the repository.
  return paths.some((path) => LEFT_OUT.test(path)) ? [['.sourceignore', '!*\n']] : [];
}
