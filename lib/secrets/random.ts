import { generateKeyPairSync, randomBytes, randomInt } from 'node:crypto';
import type { SecretGenerator, SecretRecord } from '../kernel/inventory';
import { newTlsIdentity } from './tls-identity';

const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const LENGTH = 40;

function pick(characters: string): string {
  return characters.charAt(randomInt(characters.length));
}

export const GENERATORS: Readonly<Record<SecretGenerator, () => string>> = {
  // A letter first, so that no YAML parser or `helm --set` takes it for a number.
  alphanumeric: () => pick(LETTERS) + Array.from({ length: LENGTH - 1 }, () => pick(`${LETTERS}0123456789`)).join(''),
  'base64-32-bytes': () => randomBytes(32).toString('base64'),
  'ec-p256-base64': () => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    return Buffer.from(privateKey.export({ type: 'sec1', format: 'pem' })).toString('base64');
  },
  'tls-identity': newTlsIdentity,
};

/** Whether `flotilla secrets generate` can make a Secret. */
export function canBeGenerated(record: SecretRecord): boolean {
  return canBeRandom(record) || (record.from === 'user' && record.users !== undefined);
}

/** Whether every key of a Secret may be random. */
export function canBeRandom({ from, keys, generate }: SecretRecord): boolean {
  return from === 'user' && keys.length > 0 && keys.every((key) => generate?.[key] !== undefined);
}
