import { didYouMean } from '../../addon';
import { COLLECTION_FUNCTIONS } from './collection-functions';
import type { TemplateFunction } from './data';
import { TemplateError } from './limits';
import { LOGIC_FUNCTIONS } from './logic-functions';
import { NUMBER_FUNCTIONS } from './number-functions';
import { TEXT_FUNCTIONS } from './text-functions';
import { LITERAL_FIX } from './tokens';

/** Go's built-in functions, and those of sprig that are in common use. */
export const FUNCTIONS: ReadonlyMap<string, TemplateFunction> = new Map(
  Object.entries({ ...LOGIC_FUNCTIONS, ...TEXT_FUNCTIONS, ...COLLECTION_FUNCTIONS, ...NUMBER_FUNCTIONS }),
);

const UNREPEATABLE =
  /^(rand[A-Z]\w*|shuffle|uuidv4|now|ago|date\w*|htmlDate\w*|unixEpoch|gen[A-Z]\w*|bcrypt|htpasswd|encryptAES|env|expandenv|getHostByName)$/;
const HELM_ONLY = /^(toYaml|fromYaml|toToml|required|include|tpl|lookup)$/;

/** Throws a `TemplateError` that says why a name is no function here. */
export function functionNamed(name: string): TemplateFunction {
  const found = FUNCTIONS.get(name);
  if (found) return found;
  if (UNREPEATABLE.test(name)) {
    throw new TemplateError(
      `calls ${name}, whose result depends on chance, the clock or the machine`,
      'write the value itself, or keep it in a Secret and use helm.valuesFrom',
    );
  }
  if (HELM_ONLY.test(name)) {
    throw new TemplateError(`calls ${name}, which Helm has and fleet.yaml does not`, 'toJson writes a list or a map');
  }
  const slip = name === name.toUpperCase() ? undefined : didYouMean(name, FUNCTIONS.keys());
  throw new TemplateError(
    `is read as a template, and "${name}" is not one of the supported functions`,
    slip ? `${slip} Or, ${LITERAL_FIX}` : LITERAL_FIX,
  );
}
