/** Tells whether a `.helmignore` leaves a path out. Its patterns are Go's `filepath.Match`, not git's. */
export function helmIgnores(text: string): (path: string, isFolder: boolean) => boolean {
  const lines = text.split('\n').map((line) => line.trim());
  const rules = lines
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const pattern = line.replace(/^!/, '').replace(/\/$/, '');
      const expression = new RegExp(
        `${pattern.includes('/') ? '^' : '(^|/)'}${toExpression(pattern.replace(/^\//, ''))}$`,
      );
      return { negated: line.startsWith('!'), foldersOnly: line.endsWith('/'), expression };
    });
  // As in Helm, a negated rule leaves out all that it does not match.
  return (path, isFolder) =>
    rules.some(
      ({ negated, foldersOnly, expression }) => negated !== ((isFolder || !foldersOnly) && expression.test(path)),
    );
}

/** A pattern of Go's `filepath.Match` as a regular expression. */
export function toExpression(pattern: string): string {
  return pattern.replace(/\[\^?[\w.-]+\]|\\.|\W/g, (token) => {
    if (token === '*' || token === '?') return token === '*' ? '[^/]*' : '[^/]';
    return token.startsWith('[') && token.length > 1 ? token : token.slice(-1).replace(/\W/, '\\$&');
  });
}
