import type { Construct } from 'constructs';
import { ConfigError } from '../base/diagnostics';
import { defineAttachment } from './attachment';

/** Raise it when the shape of anything in an attachment or a registry changes, so that older copies are refused. */
export const KERNEL_PROTOCOL = 1;

const PROTOCOL = defineAttachment<number>('protocol');

/** Throws if another installed copy of this package, which stores its state differently, has built part of this app. */
export function checkProtocol(scope: Construct): void {
  const { root } = scope.node;
  const found = PROTOCOL.get(root) ?? KERNEL_PROTOCOL;
  PROTOCOL.set(root, found);
  if (found === KERNEL_PROTOCOL) return;
  throw new ConfigError([
    {
      severity: 'error',
      source: scope.node.path,
      message: `two installed versions of cdk8s-flotilla cannot work together: the app uses kernel protocol ${found}, and this construct uses ${KERNEL_PROTOCOL}`,
      fix: 'find both with "npm ls cdk8s-flotilla", and upgrade the older one',
    },
  ]);
}
