// One cluster's objects with marks where clusters differ. The peers fill the marks in, and so write the same objects.

export const MARKS = { name: 'mark-name', retention: '98765d', pool: 'mark-pool' };

const ANY_MARK = new RegExp(Object.values(MARKS).join('|'), 'g');
const FIELD_BY_MARK = Object.fromEntries(Object.entries(MARKS).map(([field, mark]) => [mark, field]));

/** The text with each mark replaced by what `valueOf` gives for its field. */
export function fill(text, valueFor) {
  return text.replace(ANY_MARK, (mark) => valueFor(FIELD_BY_MARK[mark]));
}

export function filled(text, cluster) {
  return fill(text, (field) => cluster[field]);
}
