import { isSecretReference, type SecretReference } from '../addon';
import type { UserCredentials } from './object-storage/props';

type Account = UserCredentials | SecretReference | undefined;

/** A password that is given alone goes with the program's usual user. */
export function withDefaultUser(account: Account, username: string): Account {
  if (isSecretReference(account) || !account?.password) return account;
  return { ...account, username: account.username || username };
}
