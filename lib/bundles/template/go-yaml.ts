import { type FieldPath, isJsonObject, type JsonValue, typeScalar } from '../../addon';
import { quote } from './data';

// Fleet runs its templates over the values as Go writes them in YAML, so the quotes that Go chooses decide whether a
// result is parsed as YAML or stays text. Unlike Go we fold no long line, which would break a quoted text inside an action.

const UNPRINTABLE = /[^\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^(?:[#,[\]{}&*!|>'"%@` ]|[-?:](?: |$)|---|\.\.\.)|: | #|[: ]$/;

export interface WrittenYaml {
  readonly text: string;
  /** Where each entry and item starts, in order. */
  readonly places: readonly { readonly offset: number; readonly path: FieldPath }[];
}

export function writeAsGo(root: JsonValue): WrittenYaml {
  let text = '';
  const places: { offset: number; path: FieldPath }[] = [];
  const write = (value: JsonValue, path: FieldPath, margin: string, continues: boolean): void => {
    for (const [index, [step, item]] of entriesOf(value).entries()) {
      places.push({ offset: text.length, path: [...path, step] });
      if (index > 0 || !continues) text += margin;
      const inList = typeof step === 'number';
      text += inList ? '-' : `${step.includes('\n') ? quote(step) : scalar(step, margin)}:`;
      if (entriesOf(item).length === 0) {
        text += ` ${scalar(item, `${margin}  `)}\n`;
      } else {
        text += inList ? ' ' : '\n';
        write(item, [...path, step], !inList && Array.isArray(item) ? margin : `${margin}  `, inList);
      }
    }
  };
  write(root, [], '', false);
  return { text, places };
}

function entriesOf(value: JsonValue): (readonly [string | number, JsonValue])[] {
  if (Array.isArray(value)) return [...value.entries()];
  if (!isJsonObject(value)) return [];
  const padded = (key: string): string => key.replace(/\d+/g, (digits) => digits.padStart(20, '0'));
  return Object.entries(value)
    .filter((entry): entry is [string, JsonValue] => entry[1] !== undefined)
    .sort(([a], [b]) => (padded(a) < padded(b) ? -1 : 1));
}

function scalar(value: JsonValue, margin: string): string {
  if (typeof value !== 'string') return JSON.stringify(value);
  if (UNPRINTABLE.test(value) || value === '<<' || typeScalar(value, true) !== value) return quote(value);
  if (!value.includes('\n')) return NOT_PLAIN.test(value) ? `'${value.replaceAll("'", "''")}'` : value;
  if (/ (\n|$)/.test(value)) return quote(value);
  const chomping = /(^|\n)\n$/.test(value) ? '+' : value.endsWith('\n') ? '' : '-';
  return `|${/^[ \n]/.test(value) ? '2' : ''}${chomping}\n${value.replace(/\n$/, '').replace(/^(?=.)/gm, margin)}`;
}
