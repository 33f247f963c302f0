const NULL = /^(?:|~|null|Null|NULL)$/;
const TRUE = /^(?:true|True|TRUE)$/;
const FALSE = /^(?:false|False|FALSE)$/;
const TRUE_1_1 = /^(?:y|Y|yes|Yes|YES|on|On|ON)$/;
const FALSE_1_1 = /^(?:n|N|no|No|NO|off|Off|OFF)$/;
const INTEGER_WITH_BASE = /^([-+]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i;
const DECIMAL = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

/**
 * The value of unquoted text as Go's YAML readers type it, which is neither YAML 1.1 nor 1.2: `0755` and `0o755` are
 * both octal and `1_000` is a number, while `12:30` and dates are text.
 */
export function typeScalar(text: string, yaml11Booleans: boolean): null | boolean | number | string {
  if (text.length <= 5) {
    if (NULL.test(text)) return null;
    if (TRUE.test(text) || (yaml11Booleans && TRUE_1_1.test(text))) return true;
    if (FALSE.test(text) || (yaml11Booleans && FALSE_1_1.test(text))) return false;
    if (NOT_FINITE.test(text)) return Number.NaN;
  }
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll('_', '');
  const [, sign, magnitude] = INTEGER_WITH_BASE.exec(digits) ?? [];
  if (magnitude) {
    const value = Number(magnitude.replace(/^0(?=\d)/, '0o'));
    return sign === '-' ? 0 - value : value;
  }
  // A hash such as 1234e5678 overflows, and Go then keeps it as text.
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

const QUOTE = 'put the value in quotes';

/** Explains why an unquoted value was probably meant as something other than what YAML reads. */
export function slipIn(
  text: string,
  value: unknown,
  key: string | number | undefined,
): [message: string, fix: string] | undefined {
  if (typeof value === 'number') {
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER && /^[-+]?\d+$/.test(text)) {
      return ['is too large to keep all its digits as a number', QUOTE];
    }
    // Elsewhere 1.50 is most likely meant as the number.
    const isVersion = /(version|tag)$/i.test(String(key)) && String(value) !== text;
    return isVersion ? [`is read as the number ${value}, not as ${text}`, QUOTE] : undefined;
  }
  if (/^-?\u00a0|:\u00a0|\u00a0$/.test(text)) {
    return ['has a no-break space, which YAML reads as part of the text', 'type an ordinary space'];
  }
  if (/^[“‘„].*[”’“]$/.test(text)) return ['is in curly quotes, which stay part of the text', 'type straight quotes'];
  return undefined;
}
