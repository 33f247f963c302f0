import type { SecretFormat, SecretPart } from '../../addon';

export const AWS_KEY: SecretPart = {
  problem: (key) =>
    /[\s,\\]/.test(key)
      ? "has a space, comma or backslash, which does not survive the way into Velero's credentials file"
      : undefined,
};

export const CREDENTIALS_FILE: SecretFormat<'file'> = {
  description: "The credentials file of Velero's storage plugin",
  parts: { file: {} },
  keys: { cloud: 'file' },
};

export function awsCredentialsFile(accessKey: string, secretKey: string): string {
  return `[default]\naws_access_key_id=${accessKey}\naws_secret_access_key=${secretKey}\n`;
}
