import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse, stringify } from 'yaml';
import type { FleetApp } from '../../lib';
import { folderWith } from '../support/folders';
import { flotilla, synthTo } from '../support/output';

/** A repository in which an app has been synthesized, with the commands that a user runs there. */
export function project(build: (app: FleetApp) => void) {
  const root = folderWith();
  const at = (path: string) => join(root, path);
  const self = {
    at,
    synth: (app = build) => synthTo(at('dist'), app, { sealed: at('sealed') }),
    secrets: (command: string, ...flags: string[]) =>
      flotilla('secrets', command, at('dist'), '--sealed', at('sealed'), ...flags),
    has: (path: string) => existsSync(at(path)),
    read: (path: string) => readFileSync(at(path), 'utf8'),
    save(path: string, content: string | object) {
      mkdirSync(dirname(at(path)), { recursive: true });
      writeFileSync(at(path), typeof content === 'string' ? content : stringify(content));
    },
    /** The text of a Secret that was generated or made from literals. */
    plain: (cluster: string, id: string) =>
      textOf(parse(self.read(`dist.secrets/${cluster}/secret_${id.replace('/', '_')}.yaml`))),
  };
  expect(self.synth().stderr).not.toMatch(/^error/m);
  return self;
}

export function textOf(secret: any): Record<string, string> {
  return Object.fromEntries(
    Object.entries<string>(secret.data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  );
}

export function secret(id: string, stringData: Record<string, unknown>) {
  const [namespace, name] = id.split('/');
  return { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace }, stringData };
}

/** The shape of what sops writes, which is all that synth looks at. */
export function sealedLookalike(id: string, ...keys: string[]): string {
  const data = Object.fromEntries(keys.map((key) => [key, 'ENC[AES256_GCM,data:AA==,type:str]']));
  return stringify({ ...secret(id, data), sops: { mac: 'ENC[AES256_GCM,data:AA==,type:str]' } }, { indent: 4 });
}
