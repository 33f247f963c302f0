import { join } from 'node:path';
import { ENGINES } from '../../lib/engines/engines';
import { filesIn } from '../support/folders';
import { ROOT } from '../support/installed';

// The linter forbids importing an engine. This forbids comparing with one's name.
const NAME = `'(${Object.keys(ENGINES).join('|')})'`;
const ASKS = new RegExp(`[!=]== ${NAME}|${NAME} [!=]==|case ${NAME}|ENGINES[.[]`);

test('nothing outside lib/engines asks which engine it is', () => {
  expect("if (delivery === 'flux')").toMatch(ASKS);
  const sources = Object.entries(filesIn(join(ROOT, 'lib'))).filter(([path]) => /^(?!engines\/).*\.ts$/.test(path));
  expect(sources.filter(([, text]) => ASKS.test(text)).map(([path]) => path)).toEqual([]);
});
