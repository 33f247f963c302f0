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
/** The rest of sprig, less the three that Fleet takes out. */
const RARE =
  `hello duration durationRound must_date_modify toDate abbrev abbrevboth untitle trimall initials swapcase snakecase
  camelcase kebabcase wrap wrapWith plural sha512sum adler32sum seq toDecimal splitn add1f divf biggest maxf minf round typeOf
  typeIs typeIsLike kindOf deepEqual base dir clean ext isAbs osBase osClean osDir osExt osIsAbs b32enc b32dec tuple chunk
  derivePassword buildCustomCert decryptAES semver semverCompare regexFindAll regexSplit regexQuoteMeta urlParse urlJoin
  html js urlquery call`.split(/\s+/);
const NOT_IN_FLEET = ['env', 'expandenv', 'getHostByName'];
const HELM_ONLY = /^(toYaml|fromYaml|toToml|required|include|tpl|lookup)$/;

/** A call of a function that Rancher Fleet has, and we do not. */
export class FleetOnlyError extends TemplateError {}

/** Many of sprig's functions have a twin that starts with "must". */
function isRare(name: string): boolean {
  const plain = name.replace(/^must([A-Z])/, (_, first: string) => first.toLowerCase());
  return RARE.includes(plain) || FUNCTIONS.has(plain) || plain === 'dateModify';
}

/** Throws a `TemplateError` that says why a name is no function here. */
export function functionNamed(name: string): TemplateFunction {
  const found = FUNCTIONS.get(name);
  if (found) return found;
  if (UNREPEATABLE.test(name)) {
    throw new (NOT_IN_FLEET.includes(name) ? TemplateError : FleetOnlyError)(
      `calls ${name}, whose result depends on chance, the clock or the machine`,
      'write the value itself, or keep it in a Secret and use helm.valuesFrom',
    );
  }
  if (isRare(name)) {
    throw new FleetOnlyError(
      `is read as a template, and "${name}" is not one of the supported functions`,
      'write the value itself, or deliver with Rancher Fleet, which has it',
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
